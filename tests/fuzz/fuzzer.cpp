// libFuzzer's way in. RAILYARD_READER names the reader; tests/fuzz/run sets it.
#include "core/base/text.h"
#include "tests/fuzz/readers.h"

#include <cstdint>
#include <cstdlib>

using namespace railyard;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const char* const name = std::getenv("RAILYARD_READER");
    static const test::Reader& reader = entryWithId(test::readers(), "reader", name == nullptr ? "" : name);
    test::feed(reader, {reinterpret_cast<const char*>(data), size});
    return 0;
}
