; The statement is the definition, so that the comment above it is its doc. Schemas do not qualify names.
; The first reference is the name; a later one is what a trigger watches or a function returns.
(statement (create_table
  (object_reference name: (_) @name) . (column_definitions) @body)) @definition.class
(statement [
  (create_table [(keyword_table) (keyword_exists)] . (object_reference name: (_) @name))
  (create_view (object_reference name: (_) @name) (create_query) @body)
  (create_materialized_view
    (object_reference name: (_) @name) (create_query) @body)]) @definition.class
(statement (create_type (object_reference name: (_) @name))) @definition.type

(statement (create_function
  (object_reference name: (_) @name) . (function_arguments) (function_body)? @body)) @definition.function
(statement (create_trigger
  [(keyword_trigger) (keyword_exists)] . (object_reference name: (_) @name))) @definition.function

(statement (create_index column: (_) @name)) @definition.constant
(statement (create_sequence
  [(keyword_sequence) (keyword_exists)] . (object_reference name: (_) @name))) @definition.constant
