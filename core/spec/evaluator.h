#pragma once

#include "core/spec/spec.h"

#include <memory>
#include <span>

namespace plateau {

class Formula;

/// Works out a spec's expressions for one shape and configuration at a time. The spec must outlive it.
class Evaluator {
public:
    explicit Evaluator(const Spec& spec);
    ~Evaluator();

    /// `at` has an index into the values of each axis.
    void select(std::size_t shape, std::span<const std::uint32_t> at);

    double number(const Expression& expression);
    /// Throws, naming the configuration, unless the result is a whole number in the range.
    double whole(const Expression& expression, double least, double greatest);
    /// As a macro gets it: an axis's value as it was spelt, else the number.
    std::string spell(const Expression& expression);
    /// Replaces each {name} of an axis, dimension or derived value. Other braces, and ${name}, stay.
    std::string fillIn(std::string_view text) const;

    /// Whether the expression uses an axis, directly or through a derived value. Throws on a mistake in it.
    bool usesAxes(const Expression& expression);
    /// Whether any expression so far has named a property of the device.
    bool usedProperties() const { return usedProperties_; }
    /// "bm = 64, bn = 32, n = 1024".
    std::string describeSelection() const;

private:
    struct Variable {
        double number = 0;
        std::string text;
        bool followsAxes = false;
        bool isProperty = false;
    };

    const Formula& formulaOf(const Expression& expression);
    std::string withWordsAsNumbers(const Expression& expression);
    double wordNumber(const std::string& word);

    const Spec& spec_;
    std::map<std::string, Variable, std::less<>> variables_;
    std::map<std::string, double> words_;
    std::map<std::string, std::unique_ptr<Formula>> formulas_;
    bool usedProperties_ = false;
};

} // namespace plateau
