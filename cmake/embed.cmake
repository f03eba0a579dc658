# embed_text(TARGET NAME FILE): gives TARGET a function railyard::embedded::NAME() that returns FILE's text.
function(embed_text target name file)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
    file(CONFIGURE OUTPUT embedded_${name}.cpp @ONLY CONTENT [[
#include "core/catalog/embedded.h"
std::string_view railyard::embedded::@name@() {
    static constexpr char text[] = {@bytes@};
    return {text, sizeof text};
}
]])
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.cpp)
endfunction()
