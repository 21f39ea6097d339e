; An element whose name has a capital calls that component.
([(jsx_opening_element name: (_) @callee) (jsx_self_closing_element name: (_) @callee)]
 (#match? @callee "^[A-Z]|\\."))
