package overlay_test

import "testing"

func formatAccount(metadata string) string { return formatObject("v1", "ServiceAccount", metadata, "") }

func formatBinding(subjects string) string {
	return formatObject("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "name: a", "subjects: ["+subjects+"]")
}

func TestNamesAndNamespaces(t *testing.T) {
	objects := formatPool("name: a", "") + formatPool("name: b, namespace: one", "") +
		formatObject("v1", "Namespace", "name: a", "") +
		formatObject("apiregistration.k8s.io/v1", "APIService", "name: a", "") +
		formatObject("x.example/v1", "APIService", "name: a", "") + formatPool("generateName: a", "")
	runTransformCases(t, []transformCase{
		{name: "prefix", objects: objects, steps: "!k8s.prefix p-", expected: fieldMap{
			"0.metadata.name": "p-a", "2.metadata.name": "a", "3.metadata.name": "a", "4.metadata.name": "p-a",
			"5.metadata.name": missing,
		}},
		{name: "suffix", objects: objects, steps: "!k8s.suffix -s",
			expected: fieldMap{"0.metadata.name": "a-s", "2.metadata.name": "a"}},
		{name: "namespace", objects: objects, steps: "!k8s.namespace new", expected: fieldMap{
			"0.metadata.namespace": "new", "1.metadata.namespace": "new", "2.metadata": "{name: a}",
		}},
		{name: "only-unset", objects: objects, steps: "!k8s.namespace [new, {only-unset: true}]",
			expected: fieldMap{"0.metadata.namespace": "new", "1.metadata.namespace": "one"}},
	})
}

func TestReferenceUpdates(t *testing.T) {
	const prefix, path = "!k8s.prefix p-", "0.spec.serviceAccountName"
	const usesAccount = "serviceAccountName: a, containers: [{name: a}]"
	pod, podInOne := formatPod("name: pod", usesAccount), formatPod("name: pod, namespace: one", usesAccount)
	inOne, inTwo := formatAccount("name: a, namespace: one"), formatAccount("name: a, namespace: two")
	const renameInOne = "!k8s.patch {target: {kind: ServiceAccount, namespace: one}, patch: {metadata: {name: b}}}"
	runTransformCases(t, []transformCase{
		{name: "the same namespace", objects: podInOne + inOne, steps: prefix, expected: fieldMap{path: "p-a"}},
		{name: "another namespace", objects: podInOne + inTwo, steps: prefix, expected: fieldMap{path: "a"}},
		{name: "an unset namespace", objects: pod + inOne, steps: prefix, expected: fieldMap{path: "p-a"}},
		{
			name: "another kind", objects: pod + formatPool("name: a", ""), steps: prefix,
			expected: fieldMap{path: "a"},
		},
		{name: "an exact namespace has priority", objects: pod + inOne + formatAccount("name: a"), steps: renameInOne,
			expected: fieldMap{path: "a"}},
		{name: "two candidates", objects: pod + inOne + inTwo, steps: renameInOne, errorText: "ServiceAccount/a"},
		{name: "the target leaves the namespace", objects: podInOne + inOne, errorText: "Pod/pod",
			steps: "!k8s.patch {target: ServiceAccount, patch: {metadata: {namespace: two}}}"},
		{name: "an optional target leaves the namespace",
			expected: fieldMap{"0.spec.volumes.0.secret.secretName": "a"},
			objects: formatPod("name: pod, namespace: one",
				"containers: [{name: a}], volumes: [{secret: {secretName: a, optional: true}}]") +
				formatObject("v1", "Secret", "name: a, namespace: one", ""),
			steps: "!k8s.patch {target: Secret, patch: {metadata: {namespace: two}}}"},
		{name: "two objects swap names", objects: pod + formatAccount("name: a") + formatAccount("name: b"),
			steps: "!k8s.patch [{target: '*/a', patch: {metadata: {name: c}}}, " +
				"{target: '*/b', patch: {metadata: {name: a}}}]",
			expected: fieldMap{path: "c"}},
	})
}

func TestSubjectUpdates(t *testing.T) {
	const move = "!k8s.namespace new"
	account := formatAccount("name: a, namespace: one")
	accounts := formatBinding("{kind: ServiceAccount, name: a, namespace: one}, "+
		"{kind: ServiceAccount, name: a, namespace: two}, {kind: User, name: 'system:serviceaccount:one:a'}, "+
		"{kind: Group, name: 'system:serviceaccount:one:a'}") + account
	defaultSubject := formatBinding("{kind: ServiceAccount, name: default, namespace: one}")
	defaultPod := formatPod("name: a, namespace: one", "containers: [{name: a}]")
	grant := formatObject("gateway.networking.k8s.io/v1beta1", "ReferenceGrant", "name: a",
		"spec: {from: [{group: x.example, kind: Pool, namespace: one}, {group: '', kind: Pod, namespace: one}]}")
	runTransformCases(t, []transformCase{
		{name: "a new namespace", objects: accounts, steps: move, expected: fieldMap{
			"0.subjects.0.namespace": "new", "0.subjects.1.namespace": "two",
			"0.subjects.2.name": "system:serviceaccount:new:a", "0.subjects.3.name": "system:serviceaccount:one:a",
		}},
		{name: "a new name", objects: accounts, steps: "!k8s.prefix p-", expected: fieldMap{
			"0.subjects.0.name": "p-a", "0.subjects.1.name": "a", "0.subjects.2.name": "system:serviceaccount:one:p-a",
		}},
		{name: "a used default account", objects: defaultSubject + defaultPod, steps: move,
			expected: fieldMap{"0.subjects.0.namespace": "new"}},
		{name: "a RoleBinding of its own default account", steps: move,
			objects: formatObject("rbac.authorization.k8s.io/v1", "RoleBinding", "name: a, namespace: one",
				"subjects: [{kind: ServiceAccount, name: default, namespace: one}]"),
			expected: fieldMap{"0.subjects.0.namespace": "new"}},
		{name: "an unused default account", steps: move, expected: fieldMap{"0.subjects.0.namespace": "one"},
			objects: defaultSubject +
				formatPod("name: a, namespace: one", "serviceAccountName: a, containers: [{name: a}]")},
		{name: "only one user of the default account moves", expected: fieldMap{"0.subjects.0.namespace": "one"},
			objects: defaultSubject + defaultPod + formatPod("name: b, namespace: one", "containers: [{name: a}]"),
			steps:   "!k8s.patch {target: Pod/a, patch: {metadata: {namespace: new}}}"},
		{name: "a ReferenceGrant", objects: grant + formatPool("name: a, namespace: one", ""), steps: move,
			expected: fieldMap{"0.spec.from.0.namespace": "new", "0.spec.from.1.namespace": "one"}},
	})
}
