apiVersion: v1
kind: Service
metadata:
  name: warptune
spec:
  selector:
    app.kubernetes.io/name: warptune
    app.kubernetes.io/component: coordinator
  ports:
    - {name: api, port: 7070}
    - {name: broker, port: 7071}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: warptune
spec:
  serviceName: warptune
  # One coordinator owns the store; a second would be another fleet.
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: warptune
      app.kubernetes.io/component: coordinator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: warptune
        app.kubernetes.io/component: coordinator
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: coordinator
          image: warptune-coordinator
          # Workers reach the broker by the advertised name, here the Service's.
          args: [serve, --listen, 0.0.0.0, --advertise, warptune]
          env:
            - {name: WARPTUNE_JAVA_OPTS, value: -Xmx2g}
          ports:
            - {name: api, containerPort: 7070}
            - {name: broker, containerPort: 7071}
          # The API opens once every running campaign has been read back.
          startupProbe:
            httpGet: {path: /health, port: api, scheme: HTTPS}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /health, port: api, scheme: HTTPS}
            timeoutSeconds: 5
          # With --kafka, remove this probe: /health fails while that cluster is down, and a restart does not help.
          livenessProbe:
            httpGet: {path: /health, port: api, scheme: HTTPS}
            timeoutSeconds: 5
            failureThreshold: 12
          resources:
            requests: {cpu: "2", memory: 3Gi}
            limits: {memory: 3Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/warptune}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
