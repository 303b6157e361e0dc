# A strategic merge patch for Argo CD's repo server. Set the image to the one that you built.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      containers:
        - name: yisp
          image: registry.example.com/yisp:latest
          command: [/var/run/argocd/argocd-cmp-server]
          env:
            - {name: XDG_CACHE_HOME, value: /tmp/cache}
            - {name: XDG_CONFIG_HOME, value: /tmp/config}
          securityContext:
            runAsNonRoot: true
            runAsUser: 999
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: var-files, mountPath: /var/run/argocd}
            - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
            - {name: yisp-tmp, mountPath: /tmp}
      volumes:
        - {name: yisp-tmp, emptyDir: {}}
