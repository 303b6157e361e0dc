# terraform_data replaces a cloud resource, so you can apply this with no provider and no account.
&server !lambda
- name: !string
  size: small
  ports: []
- resource:
    terraform_data:
      *name :
        input:
          hostname: !fmt (*name).example.com
          size: *size
          ports: *ports
          backups: false
  output:
    *name :
      value: !fmt ${terraform_data.(*name).output}
