!k8s.configmap
name: shop-config
files: [config/*]
