// What must work in every browser, however old. So this is a classic script in ES5, and the only one.
(function () {
  "use strict";

  // <dialog> came with iOS 15.4 and :is() with Chrome 88, each the last thing that the site needs from that engine.
  var isSupported = window.HTMLDialogElement && window.CSS && CSS.supports("selector(:is(a))");
  document.getElementById("old-browser").hidden = Boolean(isSupported);

  function ask(event, element) {
    var question = element && element.getAttribute("data-confirm");
    if (question && !confirm(question)) event.preventDefault();
  }

  function changeSign(field) {
    var figure = field.value.trim();
    field.value = /^[-−－]/.test(figure) ? figure.slice(1) : "-" + figure.replace(/^[+＋]/, "");
    field.focus();
    field.setSelectionRange(field.value.length, field.value.length);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // A button asks when it is clicked, which Enter in a field also does. Old browsers have no `event.submitter`.
  document.addEventListener("click", function (event) {
    var button = event.target.closest("button");
    if (button && button.hasAttribute("data-sign")) changeSign(button.previousElementSibling);
    else ask(event, button);
  });

  document.addEventListener("submit", function (event) {
    ask(event, event.target);
  });

  document.addEventListener("change", function (event) {
    if (event.target.hasAttribute("data-submit")) event.target.form.submit();
  });
})();
