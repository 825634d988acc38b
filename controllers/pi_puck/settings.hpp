// Named values, from the command line or from a file with a name and its values on each line.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace swarmsmith::pi_puck {

// In lower case, without comments, blank lines or a byte-order mark.
inline std::vector<std::string> lines_of(const std::string& path, const std::string& remedy) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::invalid_argument("cannot read " + path + "; " + remedy);
  std::string text(1 << 20, 0);
  if (file.read(&text[0], text.size())) throw std::invalid_argument(path + " is larger than the limit of 1 MB");
  text.resize(file.gcount());
  if (text.find('\0') != text.npos) throw std::invalid_argument(path + " is not UTF-8 text");
  for (char& c : text) c = c == '\r' ? '\n' : char(std::tolower(static_cast<unsigned char>(c)));
  std::istringstream stream(text.substr(text.rfind("\xEF\xBB\xBF", 0) == 0 ? 3 : 0));
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) {
    line = line.substr(0, line.find('#'));
    if (line.find_first_not_of(" \t") != line.npos) lines.push_back(line);
  }
  return lines;
}

class Settings {
 public:
  static Settings from_file(const std::string& path, const std::string& remedy) {
    Settings settings(path + ": ");
    for (const std::string& line : lines_of(path, remedy)) {
      std::istringstream words(line);
      std::string name, values;
      words >> name >> std::ws;
      std::getline(words, values);
      settings.values_[name] = values.substr(0, values.find_last_not_of(" \t") + 1);
    }
    if (settings.text("format") != "1") throw std::invalid_argument(path + " does not have 'format 1'; " + remedy);
    return settings;
  }

  static Settings from_options(const std::vector<std::string>& words, const std::vector<std::string>& known) {
    Settings settings("");
    for (size_t i = 0; i < words.size(); i += 2) {
      if (!std::count(known.begin(), known.end(), words[i])) {
        throw std::invalid_argument("unknown option " + words[i] + " for this command; see --help");
      }
      if (i + 1 == words.size()) throw std::invalid_argument(words[i] + " needs a value");
      settings.values_[words[i]] = words[i + 1];
    }
    return settings;
  }

  bool has(const std::string& name) const { return values_.count(name); }

  std::string text(const std::string& name, const std::string& otherwise = "") const {
    return has(name) ? values_.at(name) : otherwise;
  }

  std::vector<double> numbers(const std::string& name, size_t count, double lowest, double highest) const {
    std::istringstream words(text(name));
    std::vector<double> found(count);
    bool is_valid = true;
    for (double& value : found) is_valid = is_valid && words >> value && value >= lowest && value <= highest;
    if (std::string more; !is_valid || words >> more) {
      std::ostringstream message;
      message << origin_ << name << " needs " << (count > 1 ? std::to_string(count) + " numbers" : "a number")
              << " from " << lowest << " to " << highest << ", with a point for decimals, not '" << text(name) << "'";
      throw std::invalid_argument(message.str());
    }
    return found;
  }

  double number(const std::string& name, double lowest, double highest) const {
    return numbers(name, 1, lowest, highest)[0];
  }

  uint32_t whole_number(const std::string& name, uint32_t lowest, uint32_t highest) const {
    const double value = number(name, lowest, highest);
    if (value == uint32_t(value)) return uint32_t(value);
    throw std::invalid_argument(origin_ + name + " needs a whole number, not '" + text(name) + "'");
  }

 private:
  explicit Settings(std::string origin) : origin_(std::move(origin)) {}

  std::string origin_;
  std::map<std::string, std::string> values_;
};

}  // namespace swarmsmith::pi_puck
