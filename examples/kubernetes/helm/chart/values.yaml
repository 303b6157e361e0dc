replicas: 1
image: registry.example.com/relay:3.1
