#pragma once

#include "core/model/known_facts.h"

#include <memory>
#include <span>

namespace plateau {

class Formula;

/// Works out a spec's expressions for one shape and configuration at a time.
class Evaluator {
public:
    /// Of the constraints it takes only the names.
    Evaluator(std::vector<Axis> axes, const Constraints& names, const DeviceProperties& properties);
    ~Evaluator();

    const std::vector<Axis>& axes() const { return axes_; }
    /// `sizes` has one for each dimension.
    void select(std::span<const double> sizes, const Point& at);

    /// Throws unless it is finite, which `anyNumber` need not be.
    double number(const Expression& expression);
    double anyNumber(const Expression& expression);
    /// Throws, naming the configuration, unless the result is a whole number in the range.
    double whole(const Expression& expression, double least, double greatest);
    /// As a macro gets it: an axis's value as it was spelt, else the number.
    std::string spell(const Expression& expression);
    /// Replaces each {name} of an axis, dimension or derived value, or else of one of `more`. Other braces,
    /// and ${name}, stay.
    std::string fillIn(std::string_view text, const std::map<std::string, std::string>& more = {}) const;

    /// The last axis that the expression uses, directly or through a derived value. Throws on a mistake in
    /// it.
    std::optional<std::size_t> lastAxisOf(const Expression& expression);
    bool usesAxes(const Expression& expression) { return lastAxisOf(expression).has_value(); }
    /// Whether any expression so far has named a property of the device.
    bool usedProperties() const { return usedProperties_; }
    /// "bm = 64, bn = 32, n = 1024".
    std::string describeSelection() const;

private:
    struct Variable {
        double number = 0;
        /// An axis's, which keeps its spelling.
        const Value* value = nullptr;
        std::optional<std::size_t> lastAxis;
        bool isProperty = false;

        std::string text() const;
    };

    const Formula& formulaOf(const Expression& expression);
    std::string withWordsAsNumbers(const Expression& expression);
    double wordNumber(const std::string& word);

    std::vector<Axis> axes_;
    std::vector<std::string> dimensions_;
    std::map<std::string, Variable, std::less<>> variables_;
    /// The axes' variables and then the dimensions', since selecting is most of the work on a large grid.
    std::vector<Variable*> inputs_;
    std::vector<std::pair<Variable*, const Formula*>> derived_;
    std::map<std::string, double> words_;
    std::map<std::string, std::unique_ptr<Formula>> formulas_;
    bool usedProperties_ = false;
};

} // namespace plateau
