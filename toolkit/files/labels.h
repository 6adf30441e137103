// The names of a classifier's classes.
#ifndef TOOLKIT_FILES_LABELS_H_
#define TOOLKIT_FILES_LABELS_H_

#include <string>
#include <string_view>
#include <vector>

namespace sprat {

using Labels = std::vector<std::string>;

// One name to a line. Where every line starts with its own index, as in "0 cat", that is dropped.
Labels ParseLabels(std::string_view text);

// From the member that has them. Empty if none does; throws if the archive is damaged.
Labels LabelsInZip(std::string_view zip);

}  // namespace sprat

#endif  // TOOLKIT_FILES_LABELS_H_
