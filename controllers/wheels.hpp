// What every controller decides.
#pragma once

namespace swarmsmith {

template <class Real>
struct Wheels {
  Real left{}, right{};  // m/s
};

}  // namespace swarmsmith
