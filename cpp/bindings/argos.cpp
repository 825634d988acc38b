// swarmsmith._argos: one ARGoS experiment. Only worker processes import it.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "cpp/bindings/experiment.hpp"

namespace py = pybind11;
using namespace pybind11::literals;

namespace swarmsmith::experiment {

// Bytes, because workers fork and so do without numpy and its threads.
template <class Record>
py::bytes as_bytes(const std::vector<Record>& records) {
  return {reinterpret_cast<const char*>(records.data()), records.size() * sizeof(Record)};
}

PYBIND11_MODULE(_argos, module) {
  module.def("argos_version", argos_version);
  module.def("load", load, "file"_a);
  module.def("start", start, "bundle"_a, "seed"_a);
  module.def("step", step);
  module.def("score", score);
  module.def("samples", [] { return as_bytes(samples()); });
  module.def("readings", [] { return as_bytes(readings()); });
  module.def("radio_links", radio_links, "stock"_a);
}

}  // namespace swarmsmith::experiment
