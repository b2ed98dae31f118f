#include "core/formats/input/json_repair.h"

#include "core/formats/limits.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace plateau::formats {
namespace {

class JsonMender {
public:
    explicit JsonMender(std::string_view text) : rest_(text) { out_.reserve(text.size() + 128); }

    RepairedJson run() && {
        while (!rest_.empty())
            step();
        if (!closers_.empty()) {
            out_.resize(completeSize_);
            out_.append(completeClosers_.rbegin(), completeClosers_.rend());
        }
        return {roots_ > 1 ? "[" + out_ + "]" : std::move(out_), !closers_.empty()};
    }

private:
    std::string_view take(std::size_t count) {
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    void step() {
        const char c = rest_.front();
        if (c == '"')
            copyString();
        else if (rest_.starts_with("//") || rest_.starts_with("```"))
            take(rest_.find('\n'));
        else if (c == '{' || c == '[')
            open();
        else if (c == '}' || c == ']')
            close();
        else if (const auto length = rest_.find_first_of(" \t\n,:{}[]\""); length > 0)
            copyWord(take(length));
        else
            out_ += take(1);
    }

    void copyString() {
        std::size_t end = 1;
        while (end < rest_.size() && rest_[end] != '"')
            end += rest_[end] == '\\' ? 2 : 1;
        out_ += take(end + 1);
    }

    void copyWord(std::string_view word) {
        const std::string_view bare = word.substr(word.starts_with('-') ? 1 : 0);
        if (equalsIgnoringCase(bare, "nan") || bare == "Infinity" || bare == "inf")
            out_.append("\"").append(word).append("\"");
        else if (bare.size() > 18 && bare.find_first_not_of("0123456789") == std::string_view::npos)
            out_.append(word).append(".0");
        else
            out_ += word;
    }

    void open() {
        if (closers_.size() == maxNesting)
            throw Error("the JSON nests deeper than the limit of {} levels", maxNesting);
        if (closers_.empty() && roots_++ > 0)
            out_ += ',';
        closers_ += rest_.front() == '{' ? '}' : ']';
        out_ += take(1);
        markComplete();
    }

    void close() {
        if (const auto last = out_.find_last_not_of(" \t\n"); last != std::string::npos && out_[last] == ',')
            out_[last] = ' ';
        out_ += take(1);
        if (!closers_.empty())
            closers_.pop_back();
        markComplete();
    }

    void markComplete() {
        if (closers_.size() <= 2) {
            completeSize_ = out_.size();
            completeClosers_ = closers_;
        }
    }

    std::string_view rest_;
    std::string out_;
    std::string closers_;
    std::size_t roots_ = 0;
    std::size_t completeSize_ = 0;
    std::string completeClosers_;
};

} // namespace

RepairedJson repairJson(std::string_view text) {
    return JsonMender(text).run();
}

std::string describeJsonError(std::string_view text) {
    // simdjson does not say where it stopped, so a second parser, which keeps nothing, finds the place.
    try {
        const auto nothing = nlohmann::json::parse(text, [](int, auto, auto&) { return false; });
    } catch (const nlohmann::json::parse_error& error) {
        const std::string_view before = text.substr(0, error.byte > 0 ? error.byte - 1 : 0);
        const std::string_view message = error.what();
        const auto cause = message.find(" - ");
        return fmt::format("line {}: it is not valid JSON ({})", std::ranges::count(before, '\n') + 1,
                           oneLine(message.substr(cause == std::string_view::npos ? 0 : cause + 3), 100));
    } catch (const nlohmann::json::exception&) {
        return "the JSON holds a number too large to read";
    }
    return "it is not valid JSON";
}

} // namespace plateau::formats
