package page

import (
	"yisp/internal/diag"
	"yisp/internal/review/secrets"
)

// id is an index into one of a report's tables. Thousands of objects repeat the same lines and steps, so each is stored
// once. In every table, 0 means none.
type id int32

// table interns items: equal items have the same id.
type table[Item comparable] struct {
	items []Item
	ids   map[Item]id
}

func newTable[Item comparable]() *table[Item] {
	var zero Item
	return &table[Item]{items: []Item{zero}, ids: map[Item]id{zero: 0}}
}

func (t *table[Item]) add(item Item) id {
	itemID, found := t.ids[item]
	if !found {
		itemID = id(len(t.items))
		t.items = append(t.items, item)
		t.ids[item] = itemID
	}
	return itemID
}

// A row of a table is an array, because field names would dominate the report's size. The scripts name the columns.
type (
	// positionRow is a file and the number of a line.
	positionRow [2]id
	// listCell is a list: the list of all items but the last, and the last item. Lists thus share their prefixes.
	listCell [2]id
)

// packedTable is a serialized table: all its rows in one array, each delta-encoded against the previous row. The deltas
// are mostly one digit, and a browser parses one array much faster than a million small ones.
type packedTable struct {
	Width  int  `json:"width"`
	Deltas []id `json:"deltas"`
}

func packTable[Row ~[2]id | ~[3]id | ~[6]id | ~[9]id](t *table[Row]) packedTable {
	var previous Row
	deltas := make([]id, 0, len(previous)*len(t.items))
	for _, row := range t.items {
		for column := range len(row) {
			deltas = append(deltas, row[column]-previous[column])
		}
		previous = row
	}
	return packedTable{Width: len(previous), Deltas: deltas}
}

// tables has the tables that both reports use.
type tables struct {
	strings   *table[string]
	files     *table[string]
	positions *table[positionRow]
	cells     *table[listCell]

	sources *secrets.SourceRedactor
}

func newTables() *tables {
	return &tables{
		strings:   newTable[string](),
		files:     newTable[string](),
		positions: newTable[positionRow](),
		cells:     newTable[listCell](),
		sources:   secrets.NewSourceRedactor(),
	}
}

func (t *tables) addString(s string) id { return t.strings.add(s) }

func (t *tables) addPosition(p diag.Position) id {
	return t.positions.add(positionRow{t.files.add(p.File), id(p.Line)})
}

// appendItem returns the id of list followed by item.
func (t *tables) appendItem(list, item id) id { return t.cells.add(listCell{list, item}) }

// addList stores the list of the ids that add returns for items.
func addList[Item any](t *tables, items []Item, add func(Item) id) id {
	var list id
	for _, item := range items {
		list = t.appendItem(list, add(item))
	}
	return list
}

// commonData is the serialized form of tables.
type commonData struct {
	Title     string      `json:"title"`
	Strings   []string    `json:"strings"`
	Files     []fileData  `json:"files"`
	Positions packedTable `json:"positions"`
	Cells     packedTable `json:"cells"`
}

// newCommonData serializes the tables. Every build must already be in t.sources.
func (t *tables) newCommonData(title string) commonData {
	return commonData{
		Title:     title,
		Strings:   t.strings.items,
		Files:     t.listFiles(),
		Positions: packTable(t.positions),
		Cells:     packTable(t.cells),
	}
}
