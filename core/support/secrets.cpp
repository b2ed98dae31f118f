#include "core/support/secrets.h"

#include "core/support/files.h"
#include "core/support/text.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <mutex>
#include <set>

namespace plateau {
namespace {

constexpr auto nowhere = std::string_view::npos;
/// Anything shorter would be found in innocent text too.
constexpr std::size_t leastSecretSize = 6;

/// Descending, so that a secret is masked before one that it begins with.
using SecretValues = std::set<std::string, std::greater<>>;

bool isNameLetter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '-';
}

bool isAmong(const std::string& word, std::string_view words) {
    return words.find(" " + word + " ") != nowhere;
}

bool looksRandom(std::string_view value) {
    const auto count = [&](int (*is)(int)) {
        return std::ranges::count_if(value, [&](unsigned char c) { return is(c) != 0; });
    };
    return value.size() >= 16 && count(isdigit) >= 3 && count(isalpha) >= 3;
}

/// Kernels have tokens and keys of their own, as in max_tokens and SORT_KEY, so those names alone do not
/// settle it.
bool isSecret(std::string_view name, std::string_view value) {
    if (value.empty() || value.starts_with(maskedSecret) || value.find_first_of("{$=") == 0 ||
        value.starts_with("--"))
        return false;
    auto words = split(replaceAll(toLower(name), "-", "_"), '_');
    std::erase(words, "");
    const std::string last = words.empty() ? "" : words.back();
    const std::string before = words.size() > 1 ? words[words.size() - 2] : "";
    if (last.ends_with("password") || last.ends_with("passwd") ||
        isAmong(last, " passphrase pw apikey secretkey "))
        return true;
    if (value.size() < leastSecretSize || value.starts_with('/') || value.starts_with("./"))
        return false;
    if (last.ends_with("token"))
        return !isAmong(before, " per pad bos eos unk start stop end first last next max num block by ");
    if (last == "key")
        return looksRandom(value) || (words.size() == 1 && value.size() >= 8) ||
               isAmong(before, " api access secret private auth license licence account subscription "
                               "encryption signing client app master ");
    return last.ends_with("secret") ||
           isAmong(last, " credentials credential auth authorization cookie accesskey signature sig ") ||
           (isAmong(last, " pass pwd pat ") && words.size() > 1 &&
            value.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") != nowhere);
}

bool hasIssuersPrefix(std::string_view word) {
    constexpr std::array prefixes{"hf_",    "ghp_", "gho_",  "ghs_",  "ghu_",   "github_pat_",
                                  "glpat-", "sk-",  "xoxb-", "xoxp-", "nvapi-", "pypi-",
                                  "npm_",   "AKIA", "ASIA",  "AIza",  "eyJ"};
    if (word.size() < 20)
        return false;
    const bool mixed = std::ranges::any_of(word, [](unsigned char c) { return std::isupper(c) != 0; });
    return (mixed || looksRandom(word)) &&
           std::ranges::any_of(prefixes, [&](const char* prefix) { return word.starts_with(prefix); });
}

/// The value that begins here, within its quotes if it has any.
std::string_view valueAt(std::string_view text, std::size_t start) {
    start = std::min(text.find_first_not_of(" \t", start), text.size());
    const std::string_view rest = text.substr(start, 4096);
    if (rest.starts_with('"') || rest.starts_with('\''))
        return rest.substr(1, rest.find_first_of(std::string{rest.front(), '\n'}, 1) - 1);
    return rest.substr(0, rest.find_first_of(" \t\r\n\"'&;"));
}

/// The secret that a word is, or that follows it. Empty if there is none.
std::string_view secretFrom(std::string_view text, std::size_t start, std::size_t end) {
    const std::string_view word = text.substr(start, end - start);
    const std::string_view rest = text.substr(end, 8192);
    if (hasIssuersPrefix(word))
        return text.substr(start, word.size() + (word.starts_with("eyJ") ? valueAt(text, end).size() *
                                                                               (rest.starts_with('.') ? 1 : 0)
                                                                         : 0));
    if (rest.starts_with("://")) {
        const std::string_view place = rest.substr(3, rest.find_first_of(" \t\r\n\"'/", 3) - 3);
        const std::string_view user = place.substr(0, place.rfind('@') == nowhere ? 0 : place.rfind('@'));
        return user.find(':') != nowhere  ? user.substr(user.find(':') + 1)
               : word.starts_with("http") ? user
                                          : "";
    }
    if (word == "KEY-----" && text.substr(0, start).ends_with("PRIVATE ") && !rest.empty()) {
        const std::string_view body = trim(text.substr(end, text.find("-----", end) - end));
        return text.substr(0, start).rfind("BEGIN") + 32 > start ? body : "";
    }
    if (rest.starts_with(' ') && (word == "Bearer" || word == "Basic" || word == "token"))
        if (const auto value = valueAt(text, end);
            looksRandom(value) || text.substr(0, start).ends_with("uthorization: "))
            return value;
    if (const auto value =
            rest.starts_with(' ') && (word == "-u" || word == "--user") ? valueAt(text, end) : "";
        value.find(':') != nowhere)
        return value.find_first_not_of("0123456789:") == nowhere ? "" : value.substr(value.find(':') + 1);
    const auto sign = std::min(rest.find_first_not_of("\"' "), rest.size());
    const bool assigned = rest.substr(sign).starts_with('=') ||
                          (rest.substr(sign).starts_with(':') && !rest.substr(sign).starts_with("::"));
    if (!assigned && !(word.starts_with('-') && rest.starts_with(' ')))
        return "";
    const std::string_view value = valueAt(text, assigned ? end + sign + 1 : end);
    if (value == "Bearer" || value == "Basic")
        return "";
    // As in a compiler's "unexpected token: identifier".
    const bool prose =
        assigned &&
        rest.substr(0, 2) != std::string{'=', rest.size() > 1 && rest[1] != ' ' ? rest[1] : '='} &&
        !toLower(word).ends_with("password") &&
        value.find_first_not_of("abcdefghijklmnopqrstuvwxyz_.,") == nowhere;
    return !prose && isSecret(word, value) ? value : "";
}

std::string maskPatterns(std::string_view text, SecretValues* found) {
    std::string result;
    std::size_t copied = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::size_t start = at;
        while (at < text.size() && isNameLetter(text[at]))
            ++at;
        const std::string_view secret = at > start ? secretFrom(text, start, at) : "";
        if (secret.empty() || secret.starts_with(maskedSecret))
            continue;
        if (found != nullptr && secret.size() >= leastSecretSize)
            found->emplace(secret);
        const auto place = static_cast<std::size_t>(secret.data() - text.data());
        result.append(text.substr(copied, place - copied)).append(maskedSecret);
        at = copied = place + secret.size();
    }
    return result.append(text.substr(copied));
}

struct KnownSecrets {
    std::recursive_mutex mutex;
    SecretValues values;
    /// Command lines as they were given, by their masked form.
    std::map<std::vector<std::string>, std::vector<std::string>> commands;

    KnownSecrets() {
        for (char** entry = environ; *entry != nullptr; ++entry) {
            const std::string_view variable = *entry;
            const std::string_view value = variable.substr(variable.find('=') + 1);
            if (value.size() >= leastSecretSize && isSecret(variable.substr(0, variable.find('=')), value))
                values.emplace(value);
            else
                maskPatterns(value, &values);
        }
    }
};

KnownSecrets& knownSecrets() {
    static KnownSecrets known;
    return known;
}

} // namespace

std::string maskSecrets(std::string_view text) {
    if (text.empty())
        return "";
    std::string result(text);
    {
        KnownSecrets& known = knownSecrets();
        const std::scoped_lock lock(known.mutex);
        for (const std::string& value : known.values)
            if (maskedSecret.find(value) == nowhere)
                result = replaceAll(std::move(result), value, maskedSecret);
    }
    return maskPatterns(result, nullptr);
}

std::vector<std::string> maskSecrets(const std::vector<std::string>& words) {
    KnownSecrets& known = knownSecrets();
    const std::scoped_lock lock(known.mutex);
    std::vector<std::string> masked = words;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        const std::string before = i > 0 && words[i - 1].starts_with('-') ? words[i - 1] : "";
        const auto equals = word.find('=');
        // A whole word may hold spaces and signs that would end a value in a shell's code.
        const bool isSetting = equals != nowhere &&
                               std::ranges::all_of(word.substr(0, equals), isNameLetter) &&
                               !before.ends_with('c');
        const auto start = isSecret(before, word) ? 0
                           : isSetting && isSecret(word.substr(0, equals), word.substr(equals + 1))
                               ? equals + 1
                               : nowhere;
        if (start != nowhere) {
            masked[i] = word.substr(0, start).append(maskedSecret);
            if (word.size() - start >= leastSecretSize)
                known.values.insert(word.substr(start));
        } else if (before == "-u" || before == "--user") {
            masked[i] = maskPatterns("-u " + word, &known.values).substr(3);
        } else {
            masked[i] = maskPatterns(word, &known.values);
        }
    }
    for (std::string& word : masked)
        word = maskSecrets(word);
    if (masked != words)
        known.commands[masked] = words;
    return masked;
}

std::vector<std::string> unmaskSecrets(std::vector<std::string> words) {
    KnownSecrets& known = knownSecrets();
    const std::scoped_lock lock(known.mutex);
    if (const auto given = known.commands.find(words); given != known.commands.end())
        return given->second;
    for (std::string& word : words) {
        const std::string name = word.substr(0, word.find('='));
        if (const std::string value = environment(name.c_str());
            !value.empty() && word == name + "=" + std::string(maskedSecret))
            word.replace(name.size() + 1, nowhere, value);
    }
    return words;
}

} // namespace plateau
