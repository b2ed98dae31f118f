#include "core/store/code.h"

#include "core/store/schema.h"
#include "core/support/packing.h"

namespace plateau {

std::optional<MachineCode> loadCode(const std::filesystem::path& database, const std::string& codeHash) {
    auto db = openDatabase(database, sql::Access::read);
    if (!hasSchema(db))
        return std::nullopt;
    auto query = db.query("SELECT kind, binary, ptx FROM code WHERE hash = ?", codeHash);
    if (!query.step())
        return std::nullopt;
    try {
        const auto expanded = [&] {
            const std::string stream = query.nextBytes();
            return stream.empty() ? "" : expandBytes(stream);
        };
        return MachineCode{codeKindName.parse(query.nextText()).value_or(CodeKind::cubin), expanded(),
                           expanded()};
    } catch (const Error& problem) {
        throw Error("{}: the machine code {} cannot be read: {}", database.string(), codeHash,
                    problem.what());
    }
}

} // namespace plateau
