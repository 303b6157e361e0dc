# make init, make plan, make apply. Add ENV=prod for production, or TF=terraform.
ENV = dev
TF = tofu
YISP = yisp

dir = env/$(ENV)
rendered = $(dir)/rendered.tf.json

.PHONY: render init plan apply always
render: $(rendered)

# yisp runs every time, and leaves the file untouched if its content is the same.
$(rendered): always
	$(YISP) build $(dir) --out $@

init: $(rendered)
	$(TF) -chdir=$(dir) init

plan: $(rendered)
	$(TF) -chdir=$(dir) plan -out=tfplan

# Applies the saved plan, so only reviewed changes are made.
apply:
	$(TF) -chdir=$(dir) apply tfplan
