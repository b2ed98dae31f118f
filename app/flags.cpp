#include "app/flags.h"

#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <unistd.h>

namespace plateau {

Flags::Flags(const std::string& command, const std::string& description)
    : app_(std::make_unique<CLI::App>(description, command)) {
    app_->get_formatter()->column_width(32);
    app_->get_formatter()->label("REQUIRED", "");
    app_->allow_extras();
}

Flags::~Flags() = default;

void Flags::toggle(const std::string& name, bool& target, const std::string& help) {
    app_->add_flag(name, target, help);
}

void Flags::text(const std::string& name, const std::string& placeholder, std::string& target,
                 const std::string& help) {
    handle(
        name, placeholder, [&target](const std::string& value) { target = value; }, help);
}

void Flags::texts(const std::string& name, const std::string& placeholder, std::vector<std::string>& target,
                  const std::string& help) {
    handle(
        name, placeholder, [&target](const std::string& value) { target.push_back(value); }, help, true);
}

void Flags::handle(const std::string& name, const std::string& placeholder, const Handler& handler,
                   const std::string& help, bool repeatable) {
    const auto each = [=](const CLI::results_t& values) {
        for (const auto& value : values) {
            try {
                if (value.empty())
                    throw Error("the value is empty");
                handler(value);
            } catch (const Error& problem) {
                throw Error("{}: {}", name.substr(name.rfind(',') + 1), problem.what());
            }
        }
        return true;
    };
    CLI::Option* option = app_->add_option(name, each, help)->type_name(placeholder);
    if (repeatable && name.starts_with('-'))
        option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    else if (repeatable)
        option->expected(1, -1)->allow_extra_args();
}

void Flags::number(const std::string& name, const std::string& placeholder, double least, double greatest,
                   const std::function<void(double)>& handler, const std::string& help) {
    handle(
        name, placeholder,
        [=](std::string_view text) {
            const auto value = parseNumber(trim(
                placeholder == "PERCENT" && text.ends_with('%') ? text.substr(0, text.size() - 1) : text));
            if (!value || *value < least || *value > greatest)
                throw Error("'{}' is not a number from {} to {}", text, formatExact(least),
                            formatExact(greatest));
            handler(*value);
        },
        help);
}

void Flags::count(const std::string& name, int least, const std::function<void(int)>& handler,
                  const std::string& help) {
    number(
        name, "N", least, 100'000,
        [=](double value) {
            if (!isWhole(value))
                throw Error("{} is not a whole number", value);
            handler(static_cast<int>(value));
        },
        help);
}

void Flags::require(const std::string& name) {
    app_->get_option(name)->required();
}

void Flags::remove(const std::string& name) {
    app_->remove_option(app_->get_option(name));
}

void Flags::footer(const std::string& text) {
    app_->footer(text);
}

bool Flags::parse(std::vector<std::string> arguments) {
    const std::string hint = fmt::format("see `{} --help`", app_->get_name());
    std::reverse(arguments.begin(), arguments.end()); // As CLI11 wants them.
    try {
        app_->parse(arguments);
    } catch (const CLI::CallForHelp&) {
        printResult(app_->help());
        return false;
    } catch (const CLI::ParseError& problem) {
        throw Error("{}; {}", problem.what(), hint);
    }
    if (app_->remaining_size() > 0 && app_->remaining().front() == "--db")
        throw Error("name the database without --db here; {}", hint);
    if (app_->remaining_size() > 0)
        throw Error("'{}' was not expected; {}", app_->remaining().front(), hint);
    return true;
}

void Flags::refuse(const std::vector<std::string>& names, const std::string& reason) const {
    for (const auto& name : names)
        if (app_->count(name) > 0)
            throw Error("{} {}", name, reason);
}

int runGuarded(const std::function<int()>& body) {
    try {
        return body();
    } catch (const std::bad_alloc&) {
        writeAll(STDERR_FILENO, "plateau: out of memory\n");
    } catch (const std::exception& problem) {
        writeAll(STDERR_FILENO, "plateau: " + oneLine(problem.what(), 4000) + "\n");
    }
    return exitBadInput;
}

void printResult(std::string_view text) {
    if (!writeAll(STDOUT_FILENO, text))
        throw Error("cannot write to standard output: {}", systemMessage());
}

} // namespace plateau
