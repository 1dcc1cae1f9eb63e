"""The methods of Ruby's own classes that projects commonly override."""

import re

# Names such as `method`, `send` and `display` are left out: a namesake seldom means the same.
_OBJECT = """
    ! != !~ <=> == === =~ clone dup eql? equal? freeze frozen? hash inspect instance_of? is_a?
    kind_of? method_missing nil? pretty_print respond_to? to_s
"""
_COLLECTION = """
    [] []= all? any? count dig each filter find first include? length map reject select size
    to_a to_h values_at
"""
_MUTABLE = f"{_COLLECTION} clear compact delete delete_if empty? fetch keep_if replace shift slice"
_SUPERCLASSES = {
    "Array": f"{_MUTABLE} & * + - << | concat flatten index insert join last pop push to_ary"
    " uniq unshift",
    "Hash": f"{_MUTABLE} default each_key each_pair each_value except has_key? key key? keys"
    " member? merge merge! store to_hash update value? values",
    "Set": "& + - << | add add? clear delete each empty? include? length member? merge size to_a",
    "String": "% * + << [] []= concat empty? gsub include? length replace size sub to_str to_sym",
    "Struct": f"{_COLLECTION} each_pair members values",
    "Exception": "backtrace cause detailed_message exception full_message message",
}
_ERROR = re.compile(r"\w*(?:Error|Exception)$")


def is_core_method(name: str, superclass: str) -> bool:
    """Tell whether Ruby gives an instance this method. `superclass` is as it is written."""
    base = superclass.removeprefix("::").partition(".new")[0]
    inherited = _SUPERCLASSES.get("Exception" if _ERROR.match(base) else base, "")
    return name in f"{_OBJECT} {inherited}".split()
