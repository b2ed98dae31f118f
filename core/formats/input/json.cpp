#include "core/formats/input/json.h"

#include "core/formats/input/json_repair.h"
#include "core/formats/limits.h"
#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <bit>
#include <simdjson.h>

namespace plateau::formats {

namespace dom = simdjson::dom;

struct JsonAccess {
    static dom::element element(const Json& json) { return std::bit_cast<dom::element>(json.handle_); }

    static Json wrap(dom::element element) {
        Json json;
        json.handle_ = std::bit_cast<decltype(json.handle_)>(element);
        switch (element.type()) {
        case dom::element_type::ARRAY: json.kind_ = Json::Kind::array; break;
        case dom::element_type::OBJECT: json.kind_ = Json::Kind::object; break;
        case dom::element_type::STRING: json.kind_ = Json::Kind::string; break;
        case dom::element_type::BOOL: json.kind_ = Json::Kind::boolean; break;
        case dom::element_type::NULL_VALUE: json.kind_ = Json::Kind::null; break;
        default: json.kind_ = Json::Kind::number;
        }
        return json;
    }
};

Json Json::operator[](std::string_view key) const {
    dom::element found;
    if (!isObject() || JsonAccess::element(*this)[key].get(found) != simdjson::SUCCESS)
        return {};
    return JsonAccess::wrap(found);
}

std::vector<Json> Json::items() const {
    std::vector<Json> all;
    if (isArray())
        for (const dom::element element : dom::array(JsonAccess::element(*this)))
            all.push_back(JsonAccess::wrap(element));
    for (const auto& member : members())
        all.push_back(member.second);
    return all;
}

Json Json::front() const {
    dom::element first;
    if (!isArray() || JsonAccess::element(*this).at(0).get(first) != simdjson::SUCCESS)
        return {};
    return JsonAccess::wrap(first);
}

std::vector<std::pair<std::string_view, Json>> Json::members() const {
    std::vector<std::pair<std::string_view, Json>> all;
    if (isObject())
        for (const auto member : dom::object(JsonAccess::element(*this)))
            all.emplace_back(member.key, JsonAccess::wrap(member.value));
    return all;
}

std::optional<double> Json::number() const {
    if (kind_ == Kind::number)
        return double(JsonAccess::element(*this));
    return kind_ == Kind::string ? parseNumber(trim(text())) : std::nullopt;
}

bool Json::isTrue() const {
    return equalsIgnoringCase(text(), "true") || number() == 1;
}

std::string Json::text() const {
    if (!*this)
        return "";
    const dom::element element = JsonAccess::element(*this);
    if (kind_ == Kind::string)
        return std::string(std::string_view(element));
    if (kind_ == Kind::number)
        return formatExact(double(element));
    if (kind_ == Kind::boolean)
        return bool(element) ? "true" : "false";
    std::vector<std::string> pieces;
    for (const Json& item : items())
        pieces.push_back(item.text());
    return isArray() ? "[" + join(pieces, ", ") + "]" : "{" + join(pieces, ", ") + "}";
}

std::string Json::source() const {
    return *this ? simdjson::minify(JsonAccess::element(*this)) : "null";
}

bool looksLikeJson(std::string_view text) {
    text = trim(text);
    while (text.starts_with("//") || text.starts_with("```"))
        text = trim(text.substr(std::min(text.find('\n'), text.size())));
    if (text.empty() || (text.front() != '{' && text.front() != '['))
        return false;
    // "[ 50%] Building" is how make starts a log, and "[0.1, 0.2]" is JSON, if of no use.
    const std::string_view inside = trim(text.substr(1));
    return inside.empty() || inside.find_first_of("{[\"]}") == 0 || text.back() == ']';
}

struct JsonDocument::Parser {
    dom::parser parser;
};

JsonDocument::JsonDocument(std::string text) : parser_(std::make_unique<Parser>()) {
    dom::element root;
    const auto parse = [&] {
        if (parser_->parser.allocate(text.size(), maxNesting + 1) != simdjson::SUCCESS)
            throw std::bad_alloc();
        return parser_->parser.parse(text).get(root) == simdjson::SUCCESS;
    };
    if (!parse()) {
        RepairedJson repaired = repairJson(text);
        text = std::move(repaired.text);
        cutOff_ = repaired.cutOff;
        if (!parse())
            throw Error("{}", describeJsonError(text));
    }
    root_ = JsonAccess::wrap(root);
}

JsonDocument::~JsonDocument() = default;

} // namespace plateau::formats
