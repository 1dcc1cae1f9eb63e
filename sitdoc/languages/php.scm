; The captures are described in syntax/sites.py, syntax/flow.py and syntax/data.py.

[
  (function_definition name: (_) @name)
  (method_declaration name: (_) @name)
] @function
[
  (class_declaration name: (_) @name)
  (interface_declaration name: (_) @name)
  (trait_declaration name: (_) @name)
  (enum_declaration name: (_) @name)
] @type
[(anonymous_function) (arrow_function) (property_hook)] @closure
(anonymous_class body: (_) @closure)
(comment) @comment

(return_statement (expression) @return)
(yield_expression) @yield
(throw_expression (object_creation_expression [(name) (qualified_name)] @raise))
(try_statement body: (_) @guarded (catch_clause))

((function_call_expression function: [(name) (qualified_name)] @_callee) @hidden_arguments
  (#match? @_callee "^\\\\?func_(get_args?|num_args)$"))
((function_call_expression function: (name) @halt)
  (#any-of? @halt "__halt_compiler" "__HALT_COMPILER"))
((object_creation_expression [(name) (qualified_name)] @_class (arguments) @reflected)
  (#match? @_class "^\\\\?Reflection(Class|Object|Method|Function|Enum)$"))
((member_call_expression name: (name) @reads_docblock) (#eq? @reads_docblock "getDocComment"))

; == Views

[
  (compound_statement)
  (colon_block)
  (declaration_list)
  (enum_declaration_list)
  (case_statement)
  (default_statement)
] @flow.block
[(function_definition) (method_declaration) (anonymous_function) (arrow_function)] @flow.function
(if_statement body: (_) @flow.arm) @flow.branch
(else_if_clause body: (_) @flow.arm) @flow.elif
(else_clause body: (_) @flow.arm) @flow.else
(match_expression) @flow.branch
(match_conditional_expression) @flow.arm
(switch_statement) @flow.switch
[(case_statement) (default_statement)] @flow.falls
[(default_statement) (match_default_expression)] @flow.else
[(for_statement) (foreach_statement) (while_statement) (do_statement)] @flow.loop
(for_statement body: (_) @flow.arm)
(foreach_statement body: (_) @flow.arm)
(while_statement body: (_) @flow.arm)
(do_statement body: (_) @flow.arm)
(try_statement) @flow.try
(catch_clause) @flow.catch
(finally_clause) @flow.finally
[(return_statement) (exit_statement)] @flow.return
(expression_statement (throw_expression)) @flow.raise
(break_statement) @flow.break
(continue_statement) @flow.continue

(variable_name) @data.use
(scoped_property_access_expression name: (variable_name) @data.ignore)
(property_element name: (_) @data.ignore)
[
  (subscript_expression)
  (member_access_expression)
  (scoped_property_access_expression)
  (dynamic_variable_name)
] @data.read

[(function_definition) (method_declaration) (anonymous_function) (arrow_function)] @data.scope
(anonymous_function_use_clause) @data.outer

[(formal_parameters) (global_declaration)] @data.define
(assignment_expression left: (_) @data.define)
(augmented_assignment_expression left: (_) @data.define)
(reference_assignment_expression left: (_) @data.define)
(update_expression argument: (_) @data.define)
(foreach_statement "as" . (_) @data.define)
(catch_clause name: (_) @data.define)
(static_variable_declaration name: (_) @data.define)
