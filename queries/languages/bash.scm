; The tree puts a function's second redirection, or its heredoc, outside the function.
(redirected_statement body: (function_definition name: (_) @name body: (_) @body)) @definition.function
(function_definition name: (_) @name) @definition.function

; Only the script's own variables: `LANG=C sort` defines nothing.
(program (variable_assignment name: (variable_name) @name) @definition.constant)
(program (declaration_command (variable_assignment name: (variable_name) @name) @definition.constant))
