# Turns files into source, so that the programs need nothing beside them.

# Sets VARIABLE to an expression for FILE's text.
function(literal_of variable file)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} bytes HEX)
    file(SIZE ${file} size)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
    set(${variable} "[] { static constexpr char text[] = {${bytes}}; return std::string_view(text, ${size}); }()" PARENT_SCOPE)
endfunction()

function(embed_function target name value)
    file(CONFIGURE OUTPUT embedded_${name}.cpp @ONLY CONTENT [[
#include "core/catalog/embedded.h"
auto railyard::embedded::@name@() -> decltype(@name@()) {
    return @value@;
}
]])
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.cpp)
endfunction()

# Gives TARGET a function railyard::embedded::NAME() that returns FILE's text.
function(embed_text target name file)
    literal_of(text ${file})
    embed_function(${target} ${name} "${text}")
endfunction()

# The same for the files that match PATTERN, as pairs of a name and a text.
function(embed_files target name pattern)
    file(GLOB files CONFIGURE_DEPENDS ${pattern})
    foreach(file ${files})
        get_filename_component(stem ${file} NAME_WE)
        literal_of(text ${file})
        string(APPEND pairs "{\"${stem}\", ${text}},\n")
    endforeach()
    embed_function(${target} ${name} "{${pairs}}")
endfunction()
