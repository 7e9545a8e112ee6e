# Not covered by CI. Written for Kubernetes 1.30 or later and the "restricted" pod
# security standard. Push the image from deploy/Dockerfile, name it below, and:
#   kubectl create secret generic plainview --from-literal=token="$(openssl rand -hex 32)"
#   kubectl apply -f deploy/kubernetes.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: plainview
spec:
  replicas: 2
  selector:
    matchLabels: {app: plainview}
  template:
    metadata:
      labels: {app: plainview}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # they would set PLAINVIEW_ variables
      terminationGracePeriodSeconds: 65 # the pause below, and 55 s for requests to finish
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: plainview
          image: registry.example.com/plainview:latest
          env:
            - name: PLAINVIEW_TOKEN
              valueFrom:
                secretKeyRef: {name: plainview, key: token}
            - name: NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
            - name: PLAINVIEW_PUBLIC_HOST # add the name of an ingress here
              value: plainview,plainview.$(NAMESPACE),plainview.$(NAMESPACE).svc,plainview.$(NAMESPACE).svc.cluster.local
          ports:
            - {name: http, containerPort: 8377}
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            preStop:
              sleep: {seconds: 5} # until the service stops sending requests
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: plainview
spec:
  selector: {app: plainview}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: plainview
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: plainview}
---
# A second line behind plainview's own address checks: DNS and the public web only.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: plainview
spec:
  podSelector:
    matchLabels: {app: plainview}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - {port: 8377}
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock: {cidr: "2000::/3"}
      ports:
        - {port: 80}
        - {port: 443}
