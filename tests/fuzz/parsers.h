// The parsers that users' bytes reach, each with valid inputs to start from.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace foothill::fuzz {

struct Parser {
    std::function<void(const std::string& bytes)> read;
    std::vector<std::string> seeds;

    /// False if it refuses them with one of the errors that users are meant to see. Any other exception gets out.
    [[nodiscard]] bool takes(const std::string& bytes) const;
};

const std::map<std::string, Parser>& parsers();

}  // namespace foothill::fuzz
