// Validation, case folding and confusable detection of account names, with ICU.

#include "server/accounts/account_names.hpp"

#include <fmt/format.h>
#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uniset.h>
#include <unicode/unistr.h>
#include <unicode/uspoof.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "worldtree/game/typed_text.hpp"
#include "worldtree/net/accounts.hpp"
#include "worldtree/text.hpp"

namespace worldtree {
namespace {

/// Words with a meaning in commands, which the parser could not distinguish from a name.
constexpr auto reserved_names = std::to_array<std::string_view>(
    {"a",       "all",        "an",     "another", "both", "each", "every",   "then",   "and",
     "but",     "everything", "except", "her",     "here", "him",  "it",      "myself", "me",
     "someone", "self",       "some",   "the",     "them", "you",  "yourself"});

void throw_if_icu_failed(UErrorCode status) {
    if (U_FAILURE(status) != 0) {
        throw Error(ErrorCode::io,
                    fmt::format("ICU failed to process an account name: {}", u_errorName(status)));
    }
}

/// Invalid bytes become U+FFFD.
icu::UnicodeString decode_utf8(std::string_view text) {
    return icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
}

std::string encode_utf8(const icu::UnicodeString& text) {
    std::string bytes;
    text.toUTF8String(bytes);
    return bytes;
}

icu::UnicodeString normalize_name(std::string_view name,
                                  const icu::Normalizer2* (*get_normalizer)(UErrorCode&)) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::Normalizer2* const normalizer = get_normalizer(status);
    throw_if_icu_failed(status);
    icu::UnicodeString normalized = normalizer->normalize(decode_utf8(name), status);
    throw_if_icu_failed(status);
    return normalized;
}

/// The checker accepts the characters that UTS #39 recommends for identifiers, in one script or in
/// a combination that Chinese, Japanese or Korean uses. Checks on it are thread-safe.
const USpoofChecker* get_spoof_checker() {
    static const icu::LocalUSpoofCheckerPointer checker = [] {
        UErrorCode status = U_ZERO_ERROR;
        icu::LocalUSpoofCheckerPointer new_checker(uspoof_open(&status));
        throw_if_icu_failed(status);
        uspoof_setRestrictionLevel(new_checker.getAlias(), USPOOF_HIGHLY_RESTRICTIVE);
        const icu::UnicodeSet* const recommended_set = uspoof_getRecommendedUnicodeSet(&status);
        throw_if_icu_failed(status);
        icu::UnicodeSet allowed_characters;
        allowed_characters.addAll(*recommended_set).add(u'-');
        uspoof_setAllowedUnicodeSet(new_checker.getAlias(), &allowed_characters, &status);
        throw_if_icu_failed(status);
        return new_checker;
    }();
    return checker.getAlias();
}

bool has_name_syntax(const icu::UnicodeString& name) {
    for (std::int32_t index = 0; index < name.length(); index = name.moveIndex32(index, 1)) {
        const UChar32 code_point = name.char32At(index);
        const bool is_continuation =
            code_point == '-' || code_point == '_' ||
            (U_GET_GC_MASK(code_point) & (U_GC_M_MASK | U_GC_ND_MASK)) != 0;
        if (u_isalpha(code_point) == 0 && (index == 0 || !is_continuation)) {
            return false;
        }
    }
    const auto length = static_cast<std::size_t>(name.countChar32());
    return length > 0 && length <= limits::account_name_characters;
}

void validate_name_scripts(const icu::UnicodeString& name) {
    UErrorCode status = U_ZERO_ERROR;
    const std::int32_t failed_checks =
        uspoof_check2UnicodeString(get_spoof_checker(), name, nullptr, &status);
    throw_if_icu_failed(status);
    if (failed_checks != 0) {
        throw Error(ErrorCode::invalid_argument,
                    "a name must use one script, such as Latin or Cyrillic, and no invisible, "
                    "obsolete or specialist characters");
    }
}

/// Returns the UTS #39 skeleton without the combining marks of Latin, Greek and Cyrillic.
/// UTS #39 maps "0" to "O" only, so "O" is then mapped to "o": "B0b" is confusable with "Bob".
std::string compute_skeleton(const icu::UnicodeString& name) {
    UErrorCode status = U_ZERO_ERROR;
    icu::UnicodeString skeleton;
    uspoof_getSkeletonUnicodeString(get_spoof_checker(), 0, name, skeleton, &status);
    throw_if_icu_failed(status);
    for (std::int32_t index = skeleton.length() - 1; index >= 0; --index) {
        if (ublock_getCode(skeleton.charAt(index)) == UBLOCK_COMBINING_DIACRITICAL_MARKS) {
            skeleton.remove(index, 1);
        }
    }
    return encode_utf8(skeleton.findAndReplace(u"O", u"o"));
}

/// Names are case-insensitive, so Cyrillic "ВОВ" is confusable with "Bob".
std::array<std::string, 2> compute_recased_skeletons(const icu::UnicodeString& name) {
    return {compute_skeleton(icu::UnicodeString(name).toUpper(icu::Locale::getRoot())),
            compute_skeleton(icu::UnicodeString(name).toLower(icu::Locale::getRoot()))};
}

}  // namespace

std::string fold_account_name(std::string_view name) {
    return encode_utf8(normalize_name(name, icu::Normalizer2::getNFKCCasefoldInstance));
}

std::string account_name(std::string_view input) {
    icu::UnicodeString name;
    if (input.size() <= limits::account_name_bytes) {
        name = normalize_name(input, icu::Normalizer2::getNFKCInstance);
    }
    if (!has_name_syntax(name)) {
        throw Error(ErrorCode::invalid_argument,
                    fmt::format("a name is one word of up to {} letters, digits, - and _, and "
                                "starts with a letter",
                                limits::account_name_characters));
    }
    name.replace(0, name.moveIndex32(0, 1), u_totitle(name.char32At(0)));
    validate_name_scripts(name);
    std::string result = encode_utf8(name);
    if (const std::string folded_name = fold_text(result);
        std::ranges::count(reserved_names, folded_name) > 0) {
        throw Error(
            ErrorCode::invalid_argument,
            in_quotes(folded_name) + " means something in commands, so it cannot be a name");
    }
    return result;
}

void net::SimilarNameIndex::add_name(const std::string& name) {
    const icu::UnicodeString decoded = decode_utf8(name);
    names_by_skeleton_.try_emplace(compute_skeleton(decoded), name);
    for (const std::string& skeleton : compute_recased_skeletons(decoded)) {
        names_by_recased_skeleton_.try_emplace(skeleton, name);
    }
    names_by_folded_text_.try_emplace(fold_text(name), name);
}

std::optional<std::string> net::SimilarNameIndex::find_similar_name(const std::string& name) const {
    const icu::UnicodeString decoded = decode_utf8(name);
    const std::string skeleton = compute_skeleton(decoded);
    const auto [upper, lower] = compute_recased_skeletons(decoded);
    for (const auto& [names, key] :
         {std::pair(&names_by_folded_text_, fold_text(name)),
          std::pair(&names_by_skeleton_, skeleton),
          std::pair(&names_by_recased_skeleton_, skeleton), std::pair(&names_by_skeleton_, upper),
          std::pair(&names_by_skeleton_, lower)}) {
        if (const auto entry = names->find(key); entry != names->end()) {
            return entry->second;
        }
    }
    return std::nullopt;
}

}  // namespace worldtree
