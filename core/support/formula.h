#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace mu {
class Parser;
}

namespace plateau {

/// An arithmetic expression as specs and rules write them. docs/spec.md lists the operators and functions.
class Formula {
public:
    /// The numbers must outlive the formula, which reads them at each evaluation.
    using Variables = std::map<std::string, double*>;

    /// Throws Error on a mistake. The message quotes `shown`, or else the text.
    Formula(const std::string& text, const Variables& variables, const std::string& shown = "");
    ~Formula();

    double evaluate() const;
    std::vector<std::string> usedNames() const;

private:
    std::unique_ptr<mu::Parser> parser_;
};

} // namespace plateau
