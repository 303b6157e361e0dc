!let {teams: !include [teams.json]}
---
!for
- team: *teams
- apiVersion: v1
  kind: Namespace
  metadata:
    name: *team.name
---
apiVersion: platform.example.com/v1
kind: Database
metadata:
  name: shared
spec:
  roles: !for
    - team: *teams
    - name: !fmt (*team.name)_app
      connectionLimit: !default [*team.connections, 5]
