# What `init`, `record` and `run` add: the runners' drivers, and the plug-ins that they embed.
find_package(pugixml REQUIRED)

add_job(record lib/record model)
add_job(results formats/results model pugixml::pugixml)
target_link_libraries(runners PUBLIC record results source coverage_formats nlohmann_json::nlohmann_json)
add_job(suites lib/suites runners changes history coverage_formats)
add_job(shards lib/shards suites)

file(GLOB_RECURSE plugins CONFIGURE_DEPENDS lib/runners/*)
list(FILTER plugins INCLUDE REGEX "\\.(py|cjs|mjs|js|sh|go|java|cmake)$")
embed_files(runners ${plugins})
