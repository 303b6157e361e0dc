{
  server(name, size='t3.micro', disk=20):: {
    resource: {
      aws_instance: {
        [name]: {
          ami: 'ami-0c55b159cbfafe1f0',
          instance_type: size,
          root_block_device: { volume_size: disk },
          tags: { Name: name + '-server' },
        },
      },
    },
  },
}
