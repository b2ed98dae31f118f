#include "core/run/kernel/kernel_survey.h"

#include "core/run/execute/site.h"
#include "core/source/device_code.h"
#include "core/source/outline.h"
#include "core/spec/architecture.h"
#include "core/spec/sources.h"
#include "core/support/lists.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>
#include <deque>

namespace plateau {
namespace {

using source::Declaration;
using source::Token;
using source::Tokens;

/// The files' tokens and declarations, the main file's first.
struct Outlined {
    Outlined(SourceFiles texts, const std::string& main) : files(std::move(texts)) {
        for (const auto& [path, text] : files)
            path == main ? tokens.push_front(source::tokensOf(text))
                         : tokens.push_back(source::tokensOf(text));
        for (const auto& own : tokens)
            std::ranges::move(source::outlineOf(own), std::back_inserter(declarations));
    }
    Outlined(const Outlined&) = delete;
    Outlined& operator=(const Outlined&) = delete;

    /// Those of the file that it lies in.
    Tokens around(const Declaration& one) const {
        return *std::ranges::find_if(tokens, [&](const auto& own) {
            return one.whole.data() >= own.data() && one.whole.data() < own.data() + own.size();
        });
    }

    SourceFiles files;
    std::deque<std::vector<Token>> tokens;
    std::vector<Declaration> declarations;
};

std::string fullNameOf(const Declaration& one) {
    return one.scope + std::string(one.names.front());
}

/// Without a suffix such as `u`; empty unless it is one number or truth.
std::string plainValueOf(std::string_view text) {
    while (text.starts_with('(') && text.ends_with(')'))
        text = trim(text.substr(1, text.size() - 2));
    if (isOneOf(text, "true false"))
        return std::string(text);
    text = text.substr(0, text.find_last_not_of("uUlL") + 1);
    return parseNumber(text) && isWhole(*parseNumber(text)) ? std::string(text) : "";
}

bool isUnconditional(Tokens tokens, const source::OwnValue& own) {
    return own.directives.empty() ||
           source::conditionDepths(tokens)[static_cast<std::size_t>(own.directives.data() - tokens.data())] ==
               0;
}

/// By how the body uses it. One that is passed on or moved may be both read and written.
ArgumentRole roleIn(Tokens body, std::string_view pointer) {
    bool read = false;
    bool written = false;
    for (std::size_t at = 0; at < body.size(); ++at) {
        if (body[at] != pointer)
            continue;
        const bool indexed = at + 1 < body.size() && body[at + 1] == "[" && (at == 0 || body[at - 1] != "&");
        const std::size_t after = indexed ? source::closing(body, at + 1) + 1 : body.size();
        const bool assigned = after < body.size() && body[after] == "=";
        written = written || assigned;
        read = read || !assigned;
    }
    return written && !read ? ArgumentRole::out : ArgumentRole::inout;
}

class KernelSurveyor {
public:
    explicit KernelSurveyor(const KernelChoice& choice)
        : choice_(choice), sources_(gather(choice)), whole_(sources_.files, sources_.file),
          kernel_(chooseKernel()),
          device_(
              source::deviceCodeOf({sources_.files, sources_.file, sources_.includeFolders}, {survey_.name})),
          used_(device_.files, sources_.file) {}

    KernelSurvey survey() {
        addTemplateParameters();
        addOwnValues();
        addUndefinedInConditions();
        const auto types = askUntilItCompiles();
        const auto declared = source::parametersIn(kernel_.parameters);
        for (std::size_t place = 0; place < types.size(); ++place) {
            // A macro or a pack may stand for several.
            const std::string_view name = declared.size() == types.size() ? declared[place].name : "";
            addValue({name.empty() ? fmt::format("argument{}", place + 1) : std::string(name), types[place],
                      roleIn(kernel_.body, name)},
                     question::typeOfParameter(trialEntry(), place), "", survey_.parameters);
        }
        addConstants();
        for (const auto& tokens : used_.tokens)
            for (std::size_t at = 1; at < tokens.size(); ++at)
                survey_.usesDynamicShared =
                    survey_.usesDynamicShared || (tokens[at - 1] == "extern" && tokens[at] == "__shared__");
        return survey_;
    }

private:
    static KernelSources gather(const KernelChoice& choice) {
        KernelSpec kernel{.source = {std::filesystem::absolute(choice.file), "--from"}, .defines = Macros()};
        for (const auto& folder : choice.includeFolders)
            kernel.includeFolders.push_back({std::filesystem::absolute(folder), "--include"});
        return gatherSources({}, kernel);
    }

    const Declaration& chooseKernel() {
        std::vector<const Declaration*> kernels;
        for (const Declaration& one : whole_.declarations)
            if (one.has("__global__") && !one.body.empty() && !one.names.empty() && !one.extends)
                kernels.push_back(&one);
        const auto inMainFile = [&](const Declaration* one) {
            return whole_.around(*one).data() == whole_.tokens.front().data();
        };
        if (std::ranges::any_of(kernels, inMainFile))
            std::erase_if(kernels, std::not_fn(inMainFile));
        for (const Declaration* one : kernels)
            addMissing(survey_.kernels, {fullNameOf(*one)});
        if (kernels.empty())
            throw Error("{} defines no __global__ function; for a launcher, start from `plateau init cuda`",
                        choice_.file.string());
        std::erase_if(kernels, [&](const Declaration* one) {
            return !choice_.kernel.empty() && choice_.kernel != fullNameOf(*one) &&
                   choice_.kernel != one->names.front();
        });
        if (kernels.empty())
            throw Error("{} has no kernel '{}', only {}", choice_.file.string(), oneLine(choice_.kernel),
                        joinAsList(survey_.kernels));
        // Files tend to end with their best.
        std::ranges::reverse(kernels);
        const Declaration& chosen = **std::ranges::max_element(kernels, {}, [](const Declaration* one) {
            return source::splitAtCommas(one->templateParameters).size();
        });
        survey_.name = fullNameOf(chosen);
        return chosen;
    }

    /// The template arguments with which the files first use the kernel.
    std::vector<Tokens> firstUse() const {
        for (const Tokens tokens : whole_.tokens)
            for (std::size_t at = 0; at + 2 < tokens.size(); ++at)
                if (tokens[at] == kernel_.names.front() && tokens[at + 1] == "<" && tokens[at + 2] != "<")
                    if (const std::size_t end = source::closing(tokens, at + 1); end > at + 1)
                        return source::splitAtCommas(tokens.subspan(at + 2, end - at - 2));
        return {};
    }

    bool isType(std::string_view name) const {
        return isOneOf(name, "float double int half __half __nv_bfloat16") ||
               std::ranges::any_of(whole_.declarations, [&](const Declaration& one) {
                   return one.kind == Declaration::Kind::type && std::ranges::count(one.names, name) > 0;
               });
    }

    /// By one of the kernel's parameters.
    bool isPointedTo(std::string_view type) const {
        return std::ranges::adjacent_find(kernel_.parameters, [&](const Token& one, const Token& next) {
                   return one == type && (next == "*" || next == "const");
               }) != kernel_.parameters.end();
    }

    void addTemplateParameters() {
        auto declared = source::parametersIn(kernel_.templateParameters);
        // Those at the end that follow from others are left to the compiler.
        while (!declared.empty() &&
               (containsAny(source::textOf(declared.back().type), "...") || declared.back().name.empty() ||
                (!declared.back().byDefault.empty() &&
                 plainValueOf(source::textOf(declared.back().byDefault)).empty())))
            declared.pop_back();
        const auto used = firstUse();
        std::vector<std::string> placeholders;
        for (const auto& parameter : declared) {
            const std::string_view type = source::textOf(parameter.type);
            const std::string_view given = source::textOf(
                parameter.byDefault.empty() && placeholders.size() < used.size() ? used[placeholders.size()]
                                                                                 : parameter.byDefault);
            Tunable one{.name = std::string(parameter.name), .value = plainValueOf(given)};
            one.kind = isOneOf(type, "typename class") ? Tunable::Kind::type
                       : type.ends_with("bool")        ? Tunable::Kind::truth
                                                       : Tunable::Kind::number;
            if (one.kind == Tunable::Kind::type)
                one.value = isType(given) ? given : isPointedTo(one.name) ? "float" : "";
            placeholders.push_back("{" + one.name + "}");
            casts_[one.name] = one.kind == Tunable::Kind::number && !containsAny(type, "auto") ? type : "";
            survey_.tunables.push_back(std::move(one));
        }
        survey_.entry =
            survey_.name + (kernel_.templateParameters.empty() ? "" : "<" + join(placeholders, ", ") + ">");
    }

    bool isKnown(std::string_view name) const {
        return std::ranges::count(survey_.tunables, name, &Tunable::name) > 0;
    }

    void addOwnValues() {
        source::Names words = device_.words;
        for (const Token& token : kernel_.whole)
            for (const Token& operand : source::Directive(token).operands)
                words.emplace(operand.text);
        // A library's are not the kernel's to tune.
        for (std::size_t file = 0; file < used_.tokens.size(); ++file) {
            const bool near =
                whole_.tokens[file].data() == whole_.around(kernel_).data() || whole_.files.size() < 10;
            for (const source::OwnValue& own :
                 source::ownValuesIn(near ? Tokens(used_.tokens[file]) : Tokens()))
                if (const std::string value = plainValueOf(own.value);
                    !value.empty() && words.contains(own.name) && isUnconditional(used_.tokens[file], own) &&
                    !isKnown(own.name))
                    survey_.tunables.push_back(
                        {std::string(own.name),
                         own.isDefault() ? Tunable::Origin::byDefault : Tunable::Origin::fixed,
                         parseNumber(value) ? Tunable::Kind::number : Tunable::Kind::truth, value});
        }
    }

    /// The preprocessor takes those for zero, so no compiler complains of them.
    void addUndefinedInConditions() {
        source::Names defined{"defined", "true", "false", "not", "and", "or"};
        for (const auto& tokens : whole_.tokens)
            for (const Token& token : tokens)
                if (const source::Directive directive(token); directive.name == "define")
                    defined.emplace(directive.macro());
        for (const Token& token : whole_.around(kernel_)) {
            const source::Directive directive(token);
            if (!isOneOf(directive.name, "if elif") || containsAny(token.text, "defined __has_"))
                continue;
            for (const Token& word : directive.operands)
                if (word.isWord() && !defined.contains(word.text) && !isKnown(word.text) &&
                    !startsWithAny(word.text, "_ CUDA CUB_ CCCL_ THRUST_"))
                    survey_.tunables.push_back({std::string(word.text), Tunable::Origin::undefined});
        }
    }

    /// False where the compiler misses nothing new that a macro could be.
    bool addUndefinedIn(const std::string& log) {
        const std::size_t before = survey_.tunables.size();
        for (const std::string& line : split(log, '\n')) {
            const auto pieces = split(line, '"');
            if (pieces.size() != 3 || !pieces[0].ends_with("identifier") || pieces[2] != "is undefined" ||
                isKnown(pieces[1]))
                continue;
            Tunable one{pieces[1], Tunable::Origin::undefined};
            bool called = false;
            for (const Tokens tokens : whole_.tokens) {
                for (std::size_t at = 1; at + 2 < tokens.size(); ++at) {
                    if (tokens[at] != one.name)
                        continue;
                    called = called || tokens[at + 1] == "(" || tokens[at + 1] == "::";
                    if (tokens[at + 1].isWord() || isPointedTo(one.name))
                        one = {one.name, one.origin, Tunable::Kind::type, "float"};
                }
            }
            if (!called || one.kind == Tunable::Kind::type)
                survey_.tunables.push_back(std::move(one));
        }
        return survey_.tunables.size() > before;
    }

    std::string trialValueOf(const Tunable& one) const {
        return !one.value.empty()                 ? one.value
               : one.kind == Tunable::Kind::type  ? "float"
               : one.kind == Tunable::Kind::truth ? "false"
                                                  : trialNumber_;
    }

    std::string trialEntry() const {
        std::string entry = survey_.entry;
        for (const Tunable& one : survey_.tunables)
            if (const auto cast = casts_.find(one.name); cast != casts_.end())
                entry =
                    replaceAll(entry, "{" + one.name + "}",
                               (cast->second.empty() ? "" : "(" + cast->second + ")") + trialValueOf(one));
        return entry;
    }

    TypeAnswers ask(const std::vector<std::string>& questions) {
        CompileUnit unit{.compiler = CompilerKind::automatic,
                         .target = targetWithoutCard({}),
                         .file = sources_.file,
                         .includeFolders = sources_.includeFolders};
        for (const Tunable& one : survey_.tunables)
            if (one.origin == Tunable::Origin::undefined)
                unit.defines[one.name] = trialValueOf(one);
        return askCompilerAbout(questions, unit, sources_.files, worker_);
    }

    std::vector<TypeFacts> askUntilItCompiles() {
        std::string log;
        for (const char* number : {"32", "4", "1"}) {
            trialNumber_ = number;
            // Its body may well refuse these values, but says what it lacks all the same.
            while (!kernel_.templateParameters.empty() &&
                   addUndefinedIn(ask({question::instantiating(trialEntry())}).log)) {
            }
            do {
                TypeAnswers answers = ask({question::parametersOf(trialEntry())});
                if (!answers.types.empty())
                    return answers.types.front();
                log = std::move(answers.log);
            } while (addUndefinedIn(log));
            if (log.find("No such file") != std::string::npos ||
                log.find("open source file") != std::string::npos)
                throw Error("{}; name the folder that has it with --include", firstError(log));
            if (survey_.tunables.empty())
                break;
        }
        throw Error("{} does not compile: {}", choice_.file.string(), firstError(log));
    }

    /// Of a struct in these files, which has no base.
    std::vector<std::string> membersOf(const TypeFacts& type) const {
        std::string name = type.bareName().substr(0, type.bareName().find('<'));
        name.erase(0, name.rfind(':') + 1);
        std::vector<std::string> members;
        const auto found = std::ranges::find_if(whole_.declarations, [&](const Declaration& one) {
            return one.kind == Declaration::Kind::type && !one.body.empty() &&
                   std::ranges::count(one.names, name) > 0;
        });
        if (found == whole_.declarations.end() || found->has(":") || found->has("union") ||
            type.isPointer() || type.isArray() || !type.specName().empty())
            return members;
        for (const Declaration& member : source::outlineOf(found->body))
            if (member.kind == Declaration::Kind::variable && !member.has("static"))
                members.insert(members.end(), member.names.begin(), member.names.end());
        return members;
    }

    void addValue(SurveyedValue value, const std::string& outermost, const std::string& path,
                  std::vector<SurveyedValue>& all) {
        const auto members = membersOf(value.type);
        std::vector<std::string> questions;
        questions.reserve(members.size());
        for (const std::string& member : members)
            questions.push_back(question::aboutMember(outermost, path + member));
        const auto types = members.empty() ? TypeAnswers().types : ask(questions).types;
        for (std::size_t i = 0; i < types.size(); ++i)
            addValue({value.name + "." + members[i], types[i].at(0)}, outermost, path + members[i] + ".",
                     all);
        value.role = value.type.pointsToConstant() ? ArgumentRole::in : value.role;
        if (types.empty())
            all.push_back(std::move(value));
    }

    /// Those without a value of their own, which the host would set.
    void addConstants() {
        for (const Declaration& one : used_.declarations) {
            if (one.kind != Declaration::Kind::variable || !one.has("__constant__") ||
                containsAny(source::textOf(one.whole), "= {"))
                continue;
            const bool varies = std::any_of(one.head.data() + one.head.size(), &one.whole.back(),
                                            std::mem_fn(&Token::isWord));
            for (const std::string_view name : one.names) {
                const std::string type = "decltype(" + one.scope + std::string(name) + ")";
                if (const auto types = ask({question::about(type)}).types; !types.empty())
                    addValue(
                        {one.scope + std::string(name), types.front().at(0), ArgumentRole::inout, varies},
                        type, "", survey_.constants);
            }
        }
    }

    const KernelChoice& choice_;
    KernelSurvey survey_;
    KernelSources sources_;
    Outlined whole_;
    const Declaration& kernel_;
    source::DeviceCode device_;
    Outlined used_;
    /// By template parameter: its type, if it is a number's.
    std::map<std::string, std::string> casts_;
    std::string trialNumber_;
    std::unique_ptr<Site> site_ = localSite();
    WorkerClient worker_{[] {}, *site_};
};

} // namespace

KernelSurvey surveyKernel(const KernelChoice& choice) {
    return KernelSurveyor(choice).survey();
}

} // namespace plateau
