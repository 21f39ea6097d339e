(function_declaration name: [
  (identifier) @name
  (dot_index_expression table: (_) @owner field: (_) @name)
  (method_index_expression table: (_) @owner method: (_) @name)]) @definition.function

(assignment_statement
  (variable_list . name: [
    (identifier) @name
    (dot_index_expression table: (_) @owner field: (_) @name)] .)
  (expression_list . value: (function_definition body: (_)? @body) .)) @definition.function
(chunk [
  (assignment_statement (expression_list (table_constructor
    (field name: (identifier) @name value: (function_definition body: (_)? @body)) @definition.function)))
  (variable_declaration (assignment_statement (expression_list (table_constructor
    (field name: (identifier) @name value: (function_definition body: (_)? @body)) @definition.function))))
  (return_statement (expression_list (table_constructor
    (field name: (identifier) @name value: (function_definition body: (_)? @body)) @definition.function)))])

(chunk (assignment_statement
  (variable_list name: [
    (identifier) @name
    (dot_index_expression table: (_) @owner field: (_) @name)])
  (expression_list) @body) @definition.constant)
(chunk (variable_declaration (assignment_statement
  (variable_list name: (identifier) @name)
  (expression_list) @body) @definition.constant))
