name: warptune

services:
  coordinator:
    image: warptune-coordinator
    build:
      context: ../../dist
      dockerfile: ../deploy/docker/Dockerfile
      target: coordinator
    # For workers on other machines, set WARPTUNE_HOST to the name by which they reach this one.
    command: [serve, --listen, 0.0.0.0, --advertise, "${WARPTUNE_HOST:-coordinator}"]
    # Workers are told the broker's port as the coordinator knows it, so both sides of 7071 must be the same.
    ports: ["7070:7070", "7071:7071"]
    volumes: ["data:/var/lib/warptune"]
    healthcheck:
      test: [CMD, curl, -fsS, --cacert, /var/lib/warptune/certificate.pem, "https://localhost:7070/health"]
      interval: 10s
      start_period: 1m
    stop_grace_period: 30s
    restart: unless-stopped

  worker:
    image: warptune-worker
    build:
      context: ../../dist
      dockerfile: ../deploy/docker/Dockerfile
      target: worker
    command: [worker, --server, "https://coordinator:7070", --token-file, /run/secrets/token]
    secrets: [token]
    # Holds the lock that keeps two workers of this host from measuring on one GPU at once.
    volumes: ["/dev/shm:/dev/shm"]
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: all
              capabilities: [gpu]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s
    restart: unless-stopped

secrets:
  token:
    environment: WARPTUNE_TOKEN

volumes:
  data:
