# There is no discover rule, because index.yaml is a common file name. An Application must name the plugin.
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: yisp
spec:
  generate:
    command: [yisp, argocd]
