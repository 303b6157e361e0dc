package page

import (
	"yisp/internal/review/diff"
)

type (
	// changeRow is a path, a kind, a list of lines, and the positions of the old side, the new side and the cause.
	// Resources and entry points with the same change share one row.
	changeRow [6]id
	// resourceChange is the name of a resource and a changeRow.
	resourceChange [2]id
)

// entryPointData is the changes in one entry point.
type entryPointData struct {
	Name      string           `json:"name"`
	State     diff.State       `json:"state"`
	Changes   []resourceChange `json:"occurrences"`
	Destroyed []id             `json:"destroyed"` // lines that list what applying the change would destroy
}

// diffData is the input of diff.js.
type diffData struct {
	commonData
	Changes  packedTable      `json:"changes"`
	Entries  []entryPointData `json:"entries"`
	Compared int              `json:"compared"`
	Notices  []diff.Notice    `json:"notices,omitempty"`
}

// RenderDiff returns the HTML report of the changes in entries. compared is the total number of entry points.
func RenderDiff(title string, entries []diff.EntryPointDiff, compared int, notices []diff.Notice) ([]byte, error) {
	t := newTables()
	changes := newTable[changeRow]()
	data := diffData{Entries: []entryPointData{}, Compared: compared, Notices: notices}
	for _, entry := range entries {
		if entry.State == diff.Existing && len(entry.Changes) == 0 {
			continue
		}
		entry.AddBuildsTo(t.sources)
		entryData := entryPointData{
			Name: entry.Name, State: entry.State, Changes: []resourceChange{}, Destroyed: []id{},
		}
		for _, c := range entry.Changes {
			entryData.Changes = append(entryData.Changes,
				resourceChange{t.addString(c.Resource), changes.add(t.newChangeRow(c))})
			for _, destroyed := range c.Destroyed {
				entryData.Destroyed = append(entryData.Destroyed, t.addString(destroyed.Address))
				if destroyed.Successor != "" {
					hint := "  if it was renamed to " + destroyed.Successor + ", keep it with"
					entryData.Destroyed = append(entryData.Destroyed, t.addString(hint),
						t.addString("  "+destroyed.SuggestedFix))
				}
			}
		}
		data.Entries = append(data.Entries, entryData)
	}
	data.Changes = packTable(changes)
	data.commonData = t.newCommonData(title)
	return renderHTML("diff", data)
}

func (t *tables) newChangeRow(c diff.Change) changeRow {
	return changeRow{
		t.addString(c.Path),
		t.addString(string(c.Kind)),
		addList(t, c.Lines(), t.addString),
		t.addSidePosition(c.Old),
		t.addSidePosition(c.New),
		t.addPosition(c.Cause),
	}
}

// addSidePosition returns the position of s, or 0 if s is nil.
func (t *tables) addSidePosition(s *diff.Side) id {
	if s == nil {
		return 0
	}
	return t.addPosition(s.Position)
}
