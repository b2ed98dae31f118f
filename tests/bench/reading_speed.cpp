// How long made-up spaces of 14 axes take to read, once loaded. docs/benchmarks.md has the method.

#include "core/analysis/analysis.h"
#include "core/support/clock.h"
#include "tests/bench/made_up_space.h"

#include <fmt/core.h>

int main() {
    using namespace plateau;
    using bench::MadeUpForm;
    fmt::print("{:<18} {:>14} {:>9} {:>9} {:>22}\n", "space", "configurations", "plateau", "seconds",
               "per row, over the first");
    for (const auto& [form, name] : {std::pair{MadeUpForm::full, "full"},
                                     {MadeUpForm::constrained, "constrained"},
                                     {MadeUpForm::scattered, "scattered"}}) {
        for (const bool flat : {false, true}) {
            std::optional<double> first;
            for (const std::size_t count : {62'500, 250'000, 1'000'000}) {
                const auto table = std::make_shared<const ConfigurationTable>(
                    std::make_shared<const Sweep>(bench::madeUpSpace(count, form, flat)));
                const Stopwatch watch;
                const Analysis analysis = analyse(table);
                const double seconds = watch.seconds();
                const double each = seconds / static_cast<double>(table->configurations());
                first = first.value_or(each);
                const auto& plateaus = analysis.groups.front().reading.plateaus;
                fmt::print("{:<18} {:>14} {:>9} {:>9.2f} {:>22.2f}\n",
                           name + std::string(flat ? ", flat" : ""), table->configurations(),
                           plateaus.empty() ? 0 : plateaus.front().size(), seconds, each / *first);
            }
        }
    }
    return 0;
}
