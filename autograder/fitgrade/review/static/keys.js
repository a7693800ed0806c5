// A key presses the control that names it in `data-key`. Every page works without this script.
const isTyping = element => element.matches("textarea, select, input:not([type=checkbox])");
const marking = document.getElementById("marking");

document.addEventListener("keydown", event => {
    const field = event.target;
    if (event.key === "Escape") return field.blur();
    if (isTyping(field)) {
        // In the marking form, Enter presses the button beside the field, and not the form's first.
        if (event.key !== "Enter" || event.shiftKey || !marking?.contains(field)) return;
        event.preventDefault();
        const empty = [...field.parentNode.querySelectorAll("input")].find(input => !input.value);
        if (empty && empty !== field) return empty.focus();
        return (field.parentNode.querySelector("button") ?? marking.querySelector("[value=save]")).click();
    }
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    if (event.key === "Enter" && field.matches("a, button, summary")) return;
    const control = [...document.querySelectorAll("[data-key]")].find(c => c.dataset.key === event.key);
    if (!control) return;
    event.preventDefault();
    if (isTyping(control)) control.focus();
    else control.click();
});

for (const field of document.querySelectorAll("[data-submit]"))
    field.addEventListener("change", () => field.form.submit());

function showScore() {
    const items = [...marking.querySelectorAll("[name=item]:checked")];
    const own = Number(marking.elements.own.value.replace(",", ".")) || 0;
    const sum = items.reduce((total, item) => total + Number(item.dataset.points), own);
    const score = Math.min(Math.max(sum, 0), Number(marking.dataset.most));
    document.getElementById("score").value = Number(score.toFixed(2));
}

if (document.getElementById("score")) {
    marking.addEventListener("input", showScore);
    showScore();
}
