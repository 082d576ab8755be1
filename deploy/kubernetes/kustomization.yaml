apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [coordinator.yaml, workers.yaml]
# Set newName and newTag to where you pushed the images.
images:
  - name: warptune-coordinator
    newName: warptune-coordinator
    newTag: latest
  - name: warptune-worker
    newName: warptune-worker
    newTag: latest
