// The graph is a function of the journals and the checkout. Changing this file rebuilds it.
// Kùzu looks up INT64 keys much faster than strings, so a memory's `pk` is its id as a number, and
// any other `pk` is a hash of the node's name.

// `freshness` and `severity` are the mark that hooks leave and readers renew. `record` holds the remaining fields as JSON, and
// `applies_to` the anchors that have no node: folders, globs and files that are gone or ignored.
CREATE NODE TABLE Memory(pk INT64 PRIMARY KEY, id STRING, kind STRING, text STRING, status STRING, freshness STRING, severity STRING, scope STRING, workspace STRING, pinned BOOLEAN, anchored BOOLEAN, created_at STRING, applies_to STRING, record STRING);
CREATE NODE TABLE Entity(pk INT64 PRIMARY KEY, name STRING);
CREATE NODE TABLE Session(pk INT64 PRIMARY KEY, name STRING);
CREATE NODE TABLE File(pk INT64 PRIMARY KEY, path STRING, language STRING, churn DOUBLE);
CREATE NODE TABLE Symbol(pk INT64 PRIMARY KEY, file INT64, name STRING, kind STRING, line INT64, end_line INT64);
CREATE NODE TABLE Position(pk INT64 PRIMARY KEY, reached STRING);

CREATE REL TABLE Link(FROM Memory TO Memory, relation STRING, label STRING, weight DOUBLE, inferred BOOLEAN);
// The way that doubt travels, backwards: from an active memory to each that its links make it rest on.
CREATE REL TABLE RestsOn(FROM Memory TO Memory);
CREATE REL TABLE Follows(FROM Memory TO Memory);
CREATE REL TABLE LearnedIn(FROM Memory TO Session);
CREATE REL TABLE Mentions(FROM Memory TO Entity, role STRING);
// An anchor whose symbol the file no longer has touches the file, and names that symbol in `gone`.
CREATE REL TABLE Touches(FROM Memory TO File, FROM Memory TO Symbol, gone STRING);
CREATE REL TABLE Defines(FROM File TO Symbol);
CREATE REL TABLE Imports(FROM File TO File);
CREATE REL TABLE ChangesWith(FROM File TO File, weight DOUBLE, commits INT64);
// From a file, these are of its code outside any symbol. `Uses` is any use but a call.
CREATE REL TABLE Calls(FROM Symbol TO Symbol, FROM File TO Symbol, guessed BOOLEAN);
CREATE REL TABLE Uses(FROM Symbol TO Symbol, FROM File TO Symbol, guessed BOOLEAN);
CREATE REL TABLE Overrides(FROM Symbol TO Symbol, guessed BOOLEAN);
CREATE REL TABLE Inherits(FROM Symbol TO Symbol, guessed BOOLEAN);
