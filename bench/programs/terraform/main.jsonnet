// A fold with + or std.mergePatch takes quadratic time, so a comprehension does the merge.
local instances = {
  [name]: server.resource.aws_instance[name]
  for server in import 'servers.libsonnet'
  for name in std.objectFields(server.resource.aws_instance)
};

{
  resource: {
    aws_instance: {
      [name]: instances[name] { tags+: { Environment: 'production' } }
      for name in std.objectFields(instances)
    },
  },
}
