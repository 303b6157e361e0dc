apiVersion: v2
name: relay
version: 0.1.0
