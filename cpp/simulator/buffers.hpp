// Lists that are refilled on every tick.
#pragma once

#include <algorithm>
#include <vector>

namespace swarmsmith {

// They only grow, so that a tick allocates and clears nothing.
template <class... Buffers>
void make_room(size_t size, Buffers&... buffers) {
  ((buffers.size() < size ? buffers.resize(size) : void()), ...);
}

template <class T>
struct Range {
  const T *first, *last;
  const T* begin() const { return first; }
  const T* end() const { return last; }
};

}  // namespace swarmsmith
