#@ load("@ytt:data", "data")
#@ load("@ytt:json", "json")
#@ load("@ytt:sha256", "sha256")

#@ for app in json.decode(data.read("apps.json"))["apps"]:
#@   labels = {"app": app["name"], "team": app["team"]}
#@   metadata = {"name": app["name"], "namespace": app["team"], "labels": labels}
#@   config = "port={}\nlog.level={}\n".format(app["port"], app["logLevel"])
#@   config_name = app["name"] + "-" + sha256.sum(config)[:10]
---
apiVersion: v1
kind: ConfigMap
metadata: #@ dict(metadata, name=config_name)
data:
  app.properties: #@ config
---
apiVersion: apps/v1
kind: Deployment
metadata: #@ metadata
spec:
  replicas: #@ app["replicas"]
  selector:
    matchLabels: #@ labels
  template:
    metadata:
      labels: #@ labels
    spec:
      containers:
        - name: app
          image: #@ "{}/{}:{}".format(app["team"], app["name"], app["version"])
          ports:
            - containerPort: #@ app["port"]
          env:
            #@ for/end key in sorted(app["env"]):
            - name: #@ key
              value: #@ app["env"][key]
          volumeMounts:
            - name: config
              mountPath: /etc/app
      volumes:
        - name: config
          configMap:
            name: #@ config_name
---
apiVersion: v1
kind: Service
metadata: #@ metadata
spec:
  type: #@ "LoadBalancer" if app["public"] else "ClusterIP"
  selector: #@ labels
  ports:
    - port: 80
      targetPort: #@ app["port"]
#@ end
