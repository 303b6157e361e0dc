package secrets_test

// fixture is a project with one secret. SECRET expands to the secret, and FAULT to a public value near it.
type fixture struct {
	files      map[string]string
	entryPoint string
	// setting is passed with --set. A file called values.yaml is passed with -f.
	setting string
	// reference is a reference to the secret, if later documents of the entry point can use one.
	reference string
}

const (
	programName  = "app.test.yaml"
	secretHeader = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n"
)

// newProgram returns a fixture whose entry point is program. otherFiles alternates names and contents.
func newProgram(program string, otherFiles ...string) fixture {
	return newFixture(programName, append(otherFiles, programName, program)...)
}

func newFile(name, text string) fixture { return newFixture(name, name, text) }

func newFixture(entry string, namesAndTexts ...string) fixture {
	f := fixture{entryPoint: entry, files: map[string]string{}}
	for index := 0; index < len(namesAndTexts); index += 2 {
		f.files[namesAndTexts[index]] = namesAndTexts[index+1]
	}
	return f
}

func (f fixture) withReference(reference string) fixture {
	f.reference = reference
	return f
}

// listProgramFixtures returns secrets in yisp programs and their values.
func listProgramFixtures() []fixture {
	const values = "values.yaml"
	withSetting := newProgram("a: [FAULT, *values.db.password]\n").withReference("*values.db.password")
	withSetting.setting = "db.password=SECRET"
	return []fixture{
		newProgram("db: {port: FAULT, password: SECRET}\n"),
		newProgram("db:\n  api_token: \"SECRET\"\n  port: FAULT\n"),
		newProgram("{\"clientSecret\": \"SECRET\", \"port\": FAULT}\n"),
		newProgram("private_key: |\n  SECRET\n  SECRET\nport: FAULT\n"),
		newProgram("env: [{name: LEVEL, value: FAULT}, {value: SECRET, name: DB_PASSWORD}]\n"),
		newProgram("env:\n- name: DB_PASSWORD\n  value: 'SECRET'\n- name: LEVEL\n  value: FAULT\n"),
		newProgram("args: [FAULT, --token, SECRET, \"--password=SECRET\"]\n"),
		newProgram("variable: {db_password: {description: FAULT, default: SECRET}}\n"),
		newProgram("variable:\n  word: {description: FAULT, sensitive: true, default: SECRET}\n"),
		newProgram("variable:\n  word: {description: FAULT, ephemeral: true, default: SECRET}\n"),
		newProgram(secretHeader + "stringData:\n  a: SECRET\n  b: >\n    SECRET\ntype: FAULT\n"),
		newProgram(secretHeader + "stringData:\n  # a: SECRET\n  b: SECRET # was SECRET\ntype: FAULT\n"),
		newProgram("!k8s.secret {name: db, type: FAULT, data: {a: SECRET}}\n"),
		newProgram("!k8s.secret {name: db, type: FAULT, envs: [db.env]}\n", "db.env", "word=SECRET\n"),
		newProgram("!let {word: SECRET}\n---\nport: FAULT\nurl: !fmt postgres://shop:(*word)@db/shop\n"),
		newProgram("!let {port: FAULT, word: SECRET}\n---\npassword: *word\n").withReference("*word"),
		newProgram("a: &word SECRET\nport: FAULT\npassword: *word\n"),
		newProgram("!let {token: SECRET, port: FAULT}\n---\na: [*port, !fmt x-(*token)]\n").withReference("*token"),
		newProgram("!let {token: !ref w.yaml#word, port: FAULT}\n---\na: [*port, *token]\n",
			"w.yaml", "word: SECRET\n"),
		newProgram("!let {secrets: !ref w.yaml}\n---\na: *secrets\nb: FAULT\n", "w.yaml", "word: SECRET\n"),
		newProgram(secretHeader+"type: FAULT\nstringData: {a: !json.marshal [!ref a.json]}\n",
			"a.json", "{\"name\": \"SECRET\"}\n"),
		newProgram("!let {token: SECRET, port: FAULT}\n---\na: !strings.split [*token, made]\nb: *port\n"),
		newProgram("!let {word: SECRET, sort: FAULT}\n---\n!k8s.secret {name: db, type: *sort, data: {a: *word}}\n").
			withReference("*word"),
		newProgram("!let {word: SECRET, port: FAULT}\n---\n&db !lambda [[a, b], {password: *a, port: *b}]\n" +
			"---\n!db [*word, *port]\n").withReference("*word"),
		newProgram("!yisp [let, {word: SECRET, port: FAULT}, {password: [base64.encode, *word], port: *port}]\n"),
		newProgram("!import {lib: lib.yaml}\n---\n!lib.store {sort: FAULT, text: SECRET}\n",
			"lib.yaml", "&store !lambda [{sort: , text: }, !k8s.secret {name: a, type: *sort, data: {a: *text}}]\n"),
		newProgram("!import {lib: lib.yaml}\n---\n!include [secret.yaml]\n",
			"lib.yaml", "!let {word: SECRET, port: FAULT}\n",
			"secret.yaml", "!import {lib: lib.yaml}\n---\npassword: *lib.word\n"),
		newProgram("a: *values.db\n", values, "db: {port: FAULT, password: SECRET}\n").
			withReference("*values.db.password"),
		newProgram(secretHeader+"type: FAULT\ndata: {a: !base64.encode *values.word}\n", values, "word: SECRET\n").
			withReference("*values.word"),
		newProgram(secretHeader+"stringData: {a: *values.word}\n", values, "{word: SECRET, port: FAULT}\n"),
		newProgram(secretHeader+"stringData: *values\ntype: FAULT\n", values, "word: SECRET\nport: FAULT\n"),
		newProgram("password: !maps.get [*values.db, word]\n", values, "db: {port: FAULT, word: SECRET}\n"),
		newProgram("locals: {port: FAULT, w: SECRET}\nprovider: {a: {password: \"${local.w}\"}}\n"),
		newProgram("locals: {password: \"${var.w}\"}\nvariable:\n  w: {description: FAULT, default: SECRET}\n"),
		newProgram("output: {a: {sensitive: true, value: \"${local.w}\"}}\nlocals:\n  b: FAULT\n  w: SECRET\n"),
		newProgram("!let {password: SECRET}\n---\na: [FAULT, *password, !if [!eq [*password, SECRET], 1, 2]]\n"),
		newProgram("!let {token: SECRET}\n---\n{*token : 1, port: FAULT}\n"),
		newProgram(secretHeader + "type: FAULT\nstringData: {word:SECRET}\n"),
		newProgram("db: {port: FAULT, password:SECRET}\n"),
		newProgram("db: {port: FAULT, password: a,SECRET}\n"),
		withSetting,
	}
}

// listStringFixtures returns credentials inside strings.
func listStringFixtures() []fixture {
	var fixtures []fixture
	for _, field := range []string{
		"url: \"postgres://shop:SECRET@db/shop\"",
		"url: postgres://shop:ab/SECRET@db/shop",
		"url: https://shop:a/SECRET@example.com/a",
		"url: https://shop:1234/SECRET@example.com/a",
		"url: \"shop:SECRET@tcp(db:3306)/shop\"",
		"url: https://hooks.example.com/services/T0/SECRET",
		"url: https://chat.example.com/api/webhooks/1/SECRET",
		"alertWebhook: https://example.com/SECRET",
		"env: {name: TEAMS_WEBHOOK_URL, value: \"https://example.com/SECRET\"}",
		"run: mysql -u shop --password SECRET -h db",
		"run: mysqldump -u shop -pSECRET shop",
		"run: curl -u shop:SECRET example.com",
		"command: [mysql, -u, shop, -pSECRET]",
		"container:\n  command: [mysql]\n  args: [-pSECRET]",
		"container:\n  command: [app, --password]\n  args: [SECRET]",
		"run: CREATE USER shop IDENTIFIED BY 'SECRET'",
		"run: ALTER ROLE shop WITH PASSWORD 'SECRET'",
		"run: define('DB_PASSWORD', 'SECRET');",
		"Dockerfile: |\n  FROM a\n  ENV DB_PASSWORD SECRET",
		"app.config: <add key=\"password\" value=\"SECRET\"/>",
		"app.config: <property><name>db.password</name><value>SECRET</value></property>",
		"app.yaml: |\n  b: &x SECRET\n  password: *x",
		"run.sh: |\n  echo one\n  export DB_PASSWORD=SECRET\n  echo two",
		"app.json: |\n  [{\"name\": \"DB_PASSWORD\", \"value\": \"SECRET\"}]",
		"app.yaml: |\n  passwords:\n    shop: SECRET",
		"app.tmpl: |\n  {{ if .a }}\n  passwords:\n    shop: SECRET\n  {{ end }}",
		"yaml_body: |\n  kind: Secret\n  metadata: {name: a}\n  data:\n    a: SECRET",
		"app.toml: |\n  [passwords]\n  shop = \"SECRET\"",
		"app.ini: |\n  ; why\n  [db.credentials]\n  shop=SECRET",
		"app.properties: |\n  a=b\n  db.passwords.shop=SECRET",
		"app.xml: |\n  <db><password>SECRET</password></db>",
		"app.pem: |\n  -----BEGIN PRIVATE KEY-----\n  SECRET\n  -----END PRIVATE KEY-----",
	} {
		fixtures = append(fixtures, newProgram("port: FAULT\n"+field+"\n"))
	}
	return fixtures
}

// listKustomizeFixtures returns secrets in kustomizations.
func listKustomizeFixtures() []fixture {
	const name = "kustomization.yaml"
	const generator = "secretGenerator:\n- name: db\n  type: FAULT\n"
	const patched = "resources: [secret.yaml]\npatches:\n- target: {kind: Secret}\n"
	const secret = secretHeader + "stringData: {a: b}\n"
	const operations = "- {op: add, path: /type, value: FAULT}\n- {op: add, path: /stringData/b, value: SECRET}\n"
	return []fixture{
		newFixture(".", name, generator+"  literals:\n  - word=SECRET\n"),
		newFixture(".", name, generator+"  envs: [db.txt]\n", "db.txt", "word=SECRET\n"),
		newFixture(".", name, generator+"  files: [key.txt]\n", "key.txt", "SECRET\n"),
		newFixture(".", name, patched+"  path: patch.yaml\n", "secret.yaml", secret, "patch.yaml", operations),
		newFixture(".", name, patched+"  patch: |\n    - {op: add, path: /type, value: FAULT}\n"+
			"    - {op: add, path: /stringData/b, value: SECRET}\n", "secret.yaml", secret),
		newFixture(".", name, patched+"  path: patch.yaml\n", "secret.yaml", secret,
			"patch.yaml", secretHeader+"type: FAULT\nstringData:\n  b: SECRET\n"),
		newFixture(".", name, "resources: [map.yaml, secret.yaml]\nreplacements:\n"+
			"- source: {kind: ConfigMap, fieldPath: data.word}\n"+
			"  targets: [{select: {kind: Secret}, fieldPaths: [stringData.a]}]\n", "secret.yaml", secret,
			"map.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {b: FAULT, word: SECRET}}\n"),
	}
}

// listDataFixtures returns secrets in Terraform modules, and in the formats other than YAML.
func listDataFixtures() []fixture {
	const tf, sensitive = "a.tf", "variable \"seed\" { sensitive = true }\n"
	const call = "module \"db\" {\n  source = \"../db\"\n  note = \"FAULT\"\n  seed = \"SECRET\"\n}\n"
	return []fixture{
		newFile(tf, "variable \"db_password\" {\n  description = \"FAULT\"\n  default = \"SECRET\"\n}\n"),
		newFile(tf, "variable \"w\" {\n  default = \"SECRET\" // was SECRET\n  ephemeral = true\n"+
			"  description = \"FAULT\"\n}\n"),
		newFile(tf, "variable \"w\" {\n  description = \"FAULT\"\n  sensitive = true /* SECRET */\n"+
			"  default = [\n    \"SECRET\",\n  ]\n}\n"),
		newFile(tf, "output \"w\" {\n  description = \"FAULT\"\n  sensitive = true\n"+
			"  value = format(\n    \"%s\",\n    \"SECRET\"\n  )\n}\n"),
		newFile(tf, "locals {\n  a = \"FAULT\"\n  token = (true ?\n    \"SECRET\" :\n    \"b\")\n}\n"),
		newFile(tf, "locals {\n  a = jsonencode([{ b = \"FAULT\" }, "+
			"{ name = \"DB_PASSWORD\", value = \"SECRET\" }])\n}\n"),
		newFile(tf, "locals {\n  a = \"${f(\"}\")}\"\n  b = \"FAULT\"\n  password = chomp(<<E\nSECRET\nE\n  )\n}\n"),
		newFile(tf, "resource \"a_b\" \"c\" {\n  d = \"FAULT\"\n  env {\n    name = \"API_TOKEN\"\n"+
			"    value = \"SECRET\"\n  }\n}\n"),
		newFile(tf, "locals {\n  a = \"FAULT\"\n  b = sensitive(\"SECRET\")\n}\n"),
		newFile(tf, "locals {\n  a = \"FAULT\"\n  b = core::sensitive(\"SECRET\")\n}\n"),
		newFile(tf, "locals {\n  a = \"FAULT\"\n  password = core::try(var.w, null)\n}\n"+
			"variable \"w\" {\n  default = \"SECRET\"\n}\n"),
		newFile(tf, "locals {\n  a = \"FAULT\"\n"+
			"  b = <<E\n[{\"name\": \"DB_PASSWORD\", \"value\": \"SECRET\"}]\nE\n}\n"),
		newFile(tf, "locals {\n  a = \"FAULT\"\n  password = var.w\n}\nvariable \"w\" {\n  default = \"SECRET\"\n}\n"),
		newFile(tf, "output \"o\" {\n  sensitive = true\n  value = try(local.m[\"w\"], null)\n}\n"+
			"locals {\n  m = {\n    a = \"FAULT\"\n    w = \"SECRET\"\n  }\n}\n"),
		newFile(tf, "locals {\n  a = \"FAULT\"\n  url = \"postgres://shop:${local.w}@${local.a}\"\n"+
			"  w = \"SECRET\"\n}\n"),
		newFile(tf, "output \"o\" {\n  description = \"FAULT\"\n  sensitive = true\n"+
			"  value = merge(local.m, { name = \"SECRET\" })\n}\nlocals {\n  m = {}\n}\n"),
		newFixture("app", "app/a.tf", call, "db/a.tf", sensitive+"variable \"note\" {}\n"),
		newFixture("app", "app/a.tf", call, "inner/a.tf", sensitive, "db/a.tf", "variable \"note\" {}\n"+
			"variable \"seed\" {}\nmodule \"inner\" {\n  source = \"../inner\"\n  seed = var.seed\n}\n"),
		newFixture("app", "db/a.tf", sensitive+"variable \"note\" {}\n", "app/index.yaml",
			"module:\n  db: {source: ../db, note: FAULT, seed: \"${local.w}\"}\nlocals:\n  w: SECRET\n"),
		newFixture("app", "db/a.tf", sensitive, "app/a.tf", "module \"db\" {\n  source = \"../db\"\n"+
			"  for_each = { x = \"SECRET\" }\n  seed = each.value\n}\n"),
		newFixture("app", "db/a.tf", sensitive, "app/a.tf", "module \"db\" {\n  source = \"../db\"\n"+
			"  for_each = local.m\n  seed = each.value.w\n}\n"+
			"locals {\n  m = { x = { a = \"FAULT\", w = \"SECRET\" } }\n}\n"),
		newFile(tf, "locals {\n  a = \"FAULT\"\n  password = one([\"SECRET\"])\n}\n"),
		newFixture("env/a.tfvars", "env/a.tfvars", "note = \"FAULT\"\nseed = \"SECRET\"\n", tf, sensitive),
		newFile("a.tfvars", "a = \"FAULT\"\npasswords = {\n  shop = \"SECRET\"\n}\n"),
		newFile("a.toml", "a = \"FAULT\"\n[passwords]\n  shop = \"SECRET\" # was SECRET\n"),
		newFile("a.env", "A=FAULT\n# B=SECRET\nexport DB_PASSWORD=\"SECRET\"\n"),
		newFile("a.jsonc", "{\n  \"a\": \"FAULT\", // SECRET\n  \"passwords\": {\n    \"shop\": \"SECRET\"\n  }\n}\n"),
		newFile("a.json", "{\n  \"a\": \"FAULT\",\n  \"passwords\": {\n    \"shop\": \"SECRET\"\n  }\n}\n"),
	}
}
