#pragma once

// A thin front for CLI11, whose header is too heavy to include in every subcommand.

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace plateau {

inline constexpr int exitDone = 0;
inline constexpr int exitBadInput = 2;
inline constexpr int exitInterrupted = 130;

/// The flags of one command. Targets must outlive the parsing. A name without dashes is a positional
/// argument.
class Flags {
public:
    using Handler = std::function<void(const std::string&)>;

    /// `command` is as typed, such as "plateau run".
    Flags(const std::string& command, const std::string& description);
    ~Flags();

    void toggle(const std::string& name, bool& target, const std::string& help);
    /// `placeholder` stands for the value in the help, as in "FILE".
    void text(const std::string& name, const std::string& placeholder, std::string& target,
              const std::string& help);
    /// Given any number of times.
    void texts(const std::string& name, const std::string& placeholder, std::vector<std::string>& target,
               const std::string& help);
    /// Given once or, if `repeatable`, any number of times. An Error from `handler` gets the flag's name in
    /// front.
    void handle(const std::string& name, const std::string& placeholder, const Handler& handler,
                const std::string& help, bool repeatable = false);
    void number(const std::string& name, const std::string& placeholder, double least, double greatest,
                const std::function<void(double)>& handler, const std::string& help);
    void count(const std::string& name, int least, const std::function<void(int)>& handler,
               const std::string& help);
    /// Makes a flag that was already added compulsory.
    void require(const std::string& name);
    /// Takes a flag back, so that it can be added anew.
    void remove(const std::string& name);
    void footer(const std::string& text);

    /// False if help was asked for and printed. Throws Error on a mistake.
    bool parse(std::vector<std::string> arguments);
    /// After parsing, throws Error if any of these was given. `reason` follows its name.
    void refuse(const std::vector<std::string>& names, const std::string& reason) const;

private:
    std::unique_ptr<CLI::App> app_;
};

/// Runs a program's body. What it throws becomes a line on standard error and exit status 2.
int runGuarded(const std::function<int()>& body);

/// Writes a result to standard output, and throws if it does not arrive.
void printResult(std::string_view text);

} // namespace plateau
