package secrets

import (
	"encoding/base64"
	"slices"
	"strings"
	"sync"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/provenance"
	"yisp/value"
)

// secretTracker records which values of one build become secrets, and which are computed from secrets. It is exact for
// a build that recorded its history. Its methods need the lock, which also runs the search.
type secretTracker struct {
	policy  *Policy
	origins *provenance.Origins
	docs    []value.Value

	// counterpart is the other build of a diff, or nil. Only the results of its search are read, which need no lock.
	counterpart *secretTracker

	mu         sync.Mutex
	searchOnce sync.Once
	// secretValues and visitedReferents are the values that the search has visited.
	secretValues, visitedReferents map[value.Value]bool
	// secretLiterals and secretOps have the values that become secrets whole, and secretPositions their positions.
	secretLiterals  map[literalKey]bool
	secretOps       map[*provenance.Op]bool
	secretPositions map[diag.Pos]bool
	secretTexts     secretSet
	// secretKeys has, for the text of each secret, the keys that it is under.
	secretKeys map[string]map[string]bool
	// renderedSecrets has the secrets in another program's output, whose inputs can be found only by their text.
	renderedSecrets map[string]bool
	// secretNames has the names of the resources that store secrets.
	secretNames map[string]bool
	output      outputIndex
	// isDerived, isSensitiveTrace and isSensitiveCall cache the results of the methods that use them.
	isDerived        map[value.Value]bool
	isSensitiveTrace map[*provenance.DependencyTrace]bool
	isSensitiveCall  map[diag.Pos]bool
}

// literalKey identifies a value without history. All the parts of a call's result have the same position.
type literalKey struct {
	pos  diag.Pos
	text string
}

func newSecretTracker(policy *Policy, origins *provenance.Origins, docs []value.Value) *secretTracker {
	return &secretTracker{
		policy: policy, origins: origins, docs: docs,
		secretValues:     map[value.Value]bool{},
		visitedReferents: map[value.Value]bool{},
		secretLiterals:   map[literalKey]bool{},
		secretOps:        map[*provenance.Op]bool{},
		secretPositions:  map[diag.Pos]bool{},
		secretKeys:       map[string]map[string]bool{},
		renderedSecrets:  map[string]bool{},
		secretNames:      map[string]bool{},
		isDerived:        map[value.Value]bool{},
		isSensitiveTrace: map[*provenance.DependencyTrace]bool{},
		isSensitiveCall:  map[diag.Pos]bool{},
	}
}

// newContext returns the context of a document, or of a value that is passed to a call.
func (tr *secretTracker) newContext() keyContext {
	return keyContext{domains: tr.policy.Domains, origins: tr.origins, isReadAsCredential: tr.hasSensitiveRead}
}

func (tr *secretTracker) lock() (unlock func()) {
	tr.findDocumentSecretsOnce()
	if tr.counterpart != nil {
		tr.counterpart.findDocumentSecretsOnce()
	}
	tr.mu.Lock()
	return tr.mu.Unlock
}

// findDocumentSecretsOnce finds the secrets in the documents on first use, since a diff without changes needs none.
func (tr *secretTracker) findDocumentSecretsOnce() {
	tr.searchOnce.Do(func() {
		for _, doc := range tr.docs {
			tr.secretNames[tr.policy.Domains.SecretName(doc)] = true
		}
		delete(tr.secretNames, "")
		for _, doc := range tr.docs {
			visitScalars(doc, tr.newContext(), tr.addScalar)
		}
	})
}

// findCounterpartSecrets returns the spans at which text, which is under key, repeats a secret of the counterpart.
// A short text could do so by chance, so it must also have the secret's key.
func (tr *secretTracker) findCounterpartSecrets(text, key string) []diag.Span {
	switch other := tr.counterpart; {
	case other == nil || other.secretNames[text] || tr.secretNames[text]:
		return nil
	case text != "" && other.secretKeys[text][key]:
		return []diag.Span{{To: len(text)}}
	}
	return tr.counterpart.secretTexts.find(text)
}

// addScalar records the secrets that scalar, whose context is c, is or contains.
func (tr *secretTracker) addScalar(scalar value.Value, c keyContext) {
	text := scalar.Str()
	var expressions []string
	switch {
	case tr.isSecretAt(scalar, c):
		tr.addSecret(scalar)
		for _, form := range listDecodedForms(scalar) {
			if tr.secretKeys[form] == nil {
				tr.secretKeys[form] = map[string]bool{}
			}
			tr.secretKeys[form][c.key] = true
		}
		expressions = []string{text}
	case c.level >= credential || c.level > public && isCredentialName(c.key):
		expressions = []string{text}
	case tr.hasResolvableReference(text, c):
		expressions = findCredentialInterpolations(text, c)
	}
	if inputs := tr.origins.History(tr.getOriginalValue(scalar)).Inputs; inputs != nil && c.level == public {
		for _, found := range getSubstrings(text, findCredentials(text, c)) {
			for _, input := range inputs {
				if input.Str() == found || input.Str() == trimUserName(found) {
					tr.addSecret(input)
				}
			}
		}
	}
	for _, expression := range expressions {
		tr.addReferents(expression, c)
	}
}

// addReferents records the values that the backend will substitute for expression, which is in a secret's position.
func (tr *secretTracker) addReferents(expression string, c keyContext) {
	for _, referent := range tr.resolveReferences(expression, c) {
		visitScalars(referent, c, func(part value.Value, inner keyContext) {
			inner.level, inner.parent = credential, c.parent
			if !tr.visitedReferents[part] { // References may form a cycle.
				tr.visitedReferents[part] = true
				tr.addScalar(part, inner)
			}
		})
	}
}

// resolveReferences returns the values that the backend will substitute for expression, whose context is c.
func (tr *secretTracker) resolveReferences(expression string, c keyContext) []value.Value {
	if !strings.HasPrefix(expression, "${") {
		return nil
	}
	scopes := slices.Clip(tr.docs)
	c.parent.AnyAncestor(func(parent *domain.ParentMap) bool {
		scopes = append(scopes, parent.Map)
		return false
	})
	return c.domains.ResolveReferences(expression, scopes)
}

// hasResolvableReference reports whether text interpolates a value of the build. It avoids searching for credentials in
// scripts and dashboards, whose ${NAME} is for another program.
func (tr *secretTracker) hasResolvableReference(text string, c keyContext) bool {
	isResolvable := func(reference string) bool {
		return strings.Contains(reference, ".") && tr.resolveReferences(reference, c) != nil
	}
	return strings.Contains(text, "${") &&
		slices.ContainsFunc(interpolationPattern().FindAllString(text, -1), isResolvable)
}

// isSecretAt reports whether the context c makes scalar a secret.
func (tr *secretTracker) isSecretAt(scalar value.Value, c keyContext) bool {
	return c.level > public && !tr.isSecretName(scalar.Str(), c) && c.redactsText(scalar.Text())
}

// isSecretName reports whether text is the name of one of the build's Secrets, in a context c that may take a name.
func (tr *secretTracker) isSecretName(text string, c keyContext) bool {
	takesName := c.level == public || c.level < secretExpression && strings.Contains(strings.ToLower(c.key), "secret")
	return tr.secretNames[text] && takesName
}

// addSecret records a secret, the values that it replaced, and those that became it whole.
func (tr *secretTracker) addSecret(secretValue value.Value) {
	for pending := []value.Value{secretValue}; len(pending) > 0; {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if !v.Is(value.NonNullScalars) || tr.secretValues[v] {
			continue
		}
		tr.secretValues[v] = true
		switch h := tr.origins.History(v); {
		case h.Operand.Exists():
			pending = append(pending, h.Operand, h.Previous)
		case h.Op != nil:
			tr.secretOps[h.Op] = true
			for _, input := range h.Inputs {
				// The literal text of a fmt is not among its inputs.
				if input.Text() == v.Text() ||
					len(h.Inputs) == 1 && h.Op.FunctionName != "fmt" && !takesPathOrCommand(h.Op.FunctionName) {
					pending = append(pending, input)
				}
				if input.Is(value.Collections) && resultContainsInputs(h.Op.FunctionName) {
					// The parts are redacted where they are written, but not in their other uses.
					visitScalars(input, keyContext{}, func(part value.Value, _ keyContext) {
						tr.secretPositions[tr.origins.Pos(part)] = true
					})
				}
			}
			tr.secretTexts.add(v.Text())
		default:
			tr.addSecretLiteral(v)
		}
	}
}

func (tr *secretTracker) addSecretLiteral(v value.Value) {
	pos := tr.origins.Pos(v)
	tr.secretPositions[pos] = true
	for _, text := range listDecodedForms(v) {
		tr.secretLiterals[literalKey{pos: pos, text: text}] = true
		tr.secretTexts.add(text)
		if text = strings.TrimSpace(text); tr.isInProgramOutput(pos) && isUnlikelyByChance(text) {
			tr.renderedSecrets[text] = true
		}
	}
}

// listDecodedForms returns the text of v, and what that decodes to. A generator encodes a value in base64 and keeps its
// position, and a chart may do the same.
func listDecodedForms(v value.Value) []string {
	if decoded, err := base64.StdEncoding.DecodeString(v.Text()); err == nil {
		return []string{v.Text(), string(decoded)}
	}
	return []string{v.Text()}
}

// takesPathOrCommand reports whether the argument of function is a path or a command, and so is not in its result.
func takesPathOrCommand(function string) bool {
	group, _, _ := strings.Cut(function, ".")
	return group == "files" || group == "exec" || function == "ref" || function == "include"
}

// isInProgramOutput reports whether pos is that of a value in another program's output.
func (tr *secretTracker) isInProgramOutput(pos diag.Pos) bool {
	file := tr.origins.Files.File(pos)
	return file == nil || isTemplateStub(file)
}
