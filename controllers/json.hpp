// Reads the JSON in which Python hands over missions, libraries and controllers. A robot builds with nothing but a
// compiler, so no library does this. The strings are all ASCII.
#pragma once

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace swarmsmith {

// Whatever is missing or of another type throws std::invalid_argument.
class Json {
 public:
  static Json parse(const std::string& text) {
    std::istringstream in(text);
    in.imbue(std::locale::classic());
    Json value(in, 0);
    require((in >> std::ws).eof(), "its end");
    return value;
  }

  bool is_text() const { return kind_ == Kind::text; }
  bool has(const std::string& key) const { return std::count(keys_.begin(), keys_.end(), key); }
  const std::vector<std::string>& keys() const { return as(Kind::object, "an object").keys_; }
  const std::vector<Json>& items() const { return as(Kind::list, "a list").items_; }
  const std::string& text() const { return as(Kind::text, "a string").text_; }
  double number() const { return as(Kind::number, "a number").number_; }
  bool flag() const { return integer(0, 1); }

  int integer(int lowest, int highest) const {
    require(number() >= lowest && number() <= highest && number() == std::floor(number()), "a whole number in range");
    return int(number_);
  }

  const Json& operator[](const std::string& key) const {
    const size_t index = std::find(keys_.begin(), keys_.end(), key) - keys_.begin();
    require(index < keys_.size(), key.c_str());
    return items_[index];
  }

  const Json& at(size_t index) const {
    require(index < items().size(), "a longer list");
    return items_[index];
  }

 private:
  enum class Kind { number, text, list, object };
  static constexpr int kDeepest = 16;

  static void require(bool holds, const char* expected) {
    if (!holds) throw std::invalid_argument(std::string("the compiled data is damaged: expected ") + expected);
  }

  static bool skip(std::istream& in, char mark) { return (in >> std::ws).peek() == mark && in.get(); }

  static std::string read_text(std::istream& in) {
    std::string text;
    require((in >> std::ws).peek() == '"' && in >> std::quoted(text), "a string");
    return text;
  }

  Json(std::istream& in, int depth) {
    require(depth < kDeepest, "less nesting");
    if (skip(in, '{')) {
      read_members(in, Kind::object, '}', depth);
    } else if (skip(in, '[')) {
      read_members(in, Kind::list, ']', depth);
    } else if (in.peek() == '"') {
      kind_ = Kind::text;
      text_ = read_text(in);
    } else if (bool truth; in.peek() == 't' || in.peek() == 'f') {
      require(bool(in >> std::boolalpha >> truth), "true or false");
      number_ = truth;
    } else {
      require(bool(in >> number_), "a value");
    }
  }

  void read_members(std::istream& in, Kind kind, char closing, int depth) {
    kind_ = kind;
    while (!skip(in, closing)) {
      require(items_.empty() || skip(in, ','), "a comma");
      if (kind == Kind::object) {
        keys_.push_back(read_text(in));
        require(skip(in, ':'), "a colon");
      }
      items_.push_back(Json(in, depth + 1));
    }
  }

  const Json& as(Kind kind, const char* expected) const {
    require(kind_ == kind, expected);
    return *this;
  }

  Kind kind_ = Kind::number;
  double number_ = 0;
  std::string text_;
  std::vector<std::string> keys_;
  std::vector<Json> items_;
};

}  // namespace swarmsmith
