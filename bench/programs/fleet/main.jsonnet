local objects(app) =
  local labels = { app: app.name, team: app.team };
  local metadata = { name: app.name, namespace: app.team, labels: labels };
  local config = 'port=' + app.port + '\nlog.level=' + app.logLevel + '\n';
  local configName = app.name + '-' + std.substr(std.sha256(config), 0, 10);
  [
    {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: metadata { name: configName },
      data: { 'app.properties': config },
    },
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: metadata,
      spec: {
        replicas: app.replicas,
        selector: { matchLabels: labels },
        template: {
          metadata: { labels: labels },
          spec: {
            containers: [{
              name: 'app',
              image: '%s/%s:%s' % [app.team, app.name, app.version],
              ports: [{ containerPort: app.port }],
              env: [{ name: key, value: app.env[key] } for key in std.objectFields(app.env)],
              volumeMounts: [{ name: 'config', mountPath: '/etc/app' }],
            }],
            volumes: [{ name: 'config', configMap: { name: configName } }],
          },
        },
      },
    },
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: metadata,
      spec: {
        type: if app.public then 'LoadBalancer' else 'ClusterIP',
        selector: labels,
        ports: [{ port: 80, targetPort: app.port }],
      },
    },
  ];

[object for app in (import 'apps.json').apps for object in objects(app)]
