// Turns the declaration that MODULES names into a robot's enumerations and its machine. Python reads the same file:
//
// BEHAVIOUR(id, name, "words") or CONDITION(id, name, "words"), then the module's parameters and traits:
// PARAMETER(flag, integer or real, lowest searched, highest searched, lowest valid, highest valid)
// TRAIT(name), which only Python uses

#define TRAIT(name)
#define PARAMETER(...)
#define CONDITION(...)
#define BEHAVIOUR(id, name, words) name = id,
enum class Behaviour {
#include MODULES
  count
};
#undef BEHAVIOUR
#undef CONDITION

#define BEHAVIOUR(...)
#define CONDITION(id, name, words) name = id,
enum class Condition {
#include MODULES
  count
};
#undef BEHAVIOUR
#undef CONDITION
#undef PARAMETER

#define BEHAVIOUR(id, ...) is_wanted = std::is_same_v<Kind, Behaviour> && int(module) == id;
#define CONDITION(id, ...) is_wanted = std::is_same_v<Kind, Condition> && int(module) == id;
#define PARAMETER(flag, type, low, high, least, most) \
  if (is_wanted) values.at(count++) = flags.take(#flag + suffix, least, most);
template <class Kind>
Parameters take_parameters(Flags& flags, Kind module, const std::string& suffix) {
  Parameters values{};
  size_t count = 0;
  bool is_wanted = false;
#include MODULES
  return values;
}
#undef BEHAVIOUR
#undef CONDITION
#undef PARAMETER
#undef TRAIT
#undef MODULES

using Machine = MachineOf<Behaviour, Condition>;
using State = Machine::State;
using Transition = Machine::Transition;

inline Machine read_machine(const std::string& text) { return read_machine_of<Behaviour, Condition>(text); }
